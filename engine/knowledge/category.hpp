#pragma once

#include <span>
#include <string_view>

namespace sqlore {

// schema_fix, type_error, query_pattern, data_quality and business_logic.
[[nodiscard]] std::span<const std::string_view> learning_categories();

// The category that a database's error message suggests; business_logic if none does.
[[nodiscard]] std::string_view category_of(std::string_view error);

}  // namespace sqlore
