#include "database/database.hpp"

#include <mutex>

#include <fmt/format.h>

#include "database/checker.hpp"
#include "database/driver.hpp"

namespace sqlore {
namespace {

Result<std::map<int, Cell>> values_for(const std::vector<Placeholder>& placeholders,
                                       const Parameters& parameters) {
  std::map<int, Cell> values;
  for (const auto& [name, position] : placeholders) {
    const auto value = parameters.find(name);
    if (value == parameters.end()) {
      return Error{Code::unbound_parameter,
                   fmt::format("The parameter \"{}\" has no value. Give it one, or write the value "
                               "into the query.",
                               name)};
    }
    values.emplace(position, value->second);
  }
  return values;
}

}  // namespace

struct CheckedQuery::Plan {
  std::shared_ptr<const SchemaSnapshot> snapshot;
  Approved approved;
  std::size_t max_rows;
};

struct Database::Impl {
  // A transaction, and the rules as they apply to the schema that it sees.
  struct Visit {
    std::unique_ptr<Session> session;
    std::shared_ptr<const SchemaSnapshot> snapshot;
  };

  Impl(ConnectionSettings connection, QueryLimits query_limits)
      : settings(std::move(connection)),
        limits(query_limits),
        driver(driver_for(settings.url, limits)) {}

  [[nodiscard]] const Dialect& dialect() const {
    return driver ? (*driver)->dialect() : generic_dialect();
  }

  Result<Visit> visit(const std::stop_token& stop) {
    if (!driver) return driver.error();
    auto session = (*driver)->begin({limits.timeout, stop});
    if (!session) return session.error();

    const std::scoped_lock lock(mutex);
    const std::string& version = (*session)->schema_version();
    if (!latest || latest->version != version) {
      auto schema = (*session)->read_schema();
      if (!schema) return schema.error();
      latest = std::make_shared<const SchemaSnapshot>(
          version, Policy(*std::move(schema), settings.rules, dialect()));
    }
    return Visit{*std::move(session), latest};
  }

  const ConnectionSettings settings;
  const QueryLimits limits;
  const Result<std::unique_ptr<Driver>> driver;

  std::mutex mutex;
  std::shared_ptr<const SchemaSnapshot> latest;

  // With many connections, a transaction on each would be most of a question's time.
  std::shared_ptr<const Catalog> catalog;
  std::string catalog_version;  // of the data, when it was last checked
};

Database::Database(ConnectionSettings settings, QueryLimits limits)
    : impl_(std::make_unique<Impl>(std::move(settings), limits)) {}

Database::~Database() = default;

const ConnectionSettings& Database::settings() const { return impl_->settings; }
const Dialect& Database::dialect() const { return impl_->dialect(); }

Result<std::shared_ptr<const Catalog>> Database::catalog() {
  const std::string version = data_version();
  {
    const std::scoped_lock lock(impl_->mutex);
    if (!version.empty() && version == impl_->catalog_version) return impl_->catalog;
  }
  const auto visit = impl_->visit({});
  if (!visit) return visit.error();
  const std::scoped_lock lock(impl_->mutex);
  impl_->catalog_version = version;
  return impl_->catalog = {visit->snapshot, &visit->snapshot->catalog};
}

std::string Database::data_version() const {
  return impl_->driver ? (*impl_->driver)->data_version() : std::string();
}

Result<CheckedQuery> Database::check(std::string_view sql, std::optional<std::size_t> max_rows,
                                     const std::stop_token& stop) {
  if (const Status status = check_text(sql, dialect()); !status) return status.error();
  const auto visit = impl_->visit(stop);
  if (!visit) return visit.error();
  const std::size_t cap = max_rows.value_or(impl_->limits.max_rows);
  auto approved = approve(sql, cap, dialect(), *visit->snapshot, *visit->session);
  if (!approved) return approved.error();

  CheckedQuery query;
  query.authored_ = approved->authored;
  query.sql_ = approved->request.sql;
  query.tables_ = approved->tables;
  query.repairs_ = approved->repairs;
  for (const Placeholder& each : approved->placeholders) query.parameters_.push_back(each.name);
  query.plan_ = std::make_shared<const CheckedQuery::Plan>(
      CheckedQuery::Plan{visit->snapshot, *std::move(approved), cap});
  return query;
}

Result<Rows> Database::run(const CheckedQuery& query, const std::stop_token& stop,
                           const Parameters& parameters) {
  const CheckedQuery::Plan& plan = *query.plan_;
  const auto values = values_for(plan.approved.placeholders, parameters);
  if (!values) return values.error();
  const auto visit = impl_->visit(stop);
  if (!visit) return visit.error();

  // Another snapshot means another schema, or another connection with its own rules.
  const Result<Approved> approved =
      visit->snapshot == plan.snapshot
          ? plan.approved
          : approve(query.authored(), plan.max_rows, dialect(), *visit->snapshot, *visit->session);
  if (!approved) return approved.error();

  Result<Rows> rows = visit->session->fetch(approved->request, *values, plan.max_rows);
  if (!rows) return rows;
  for (ResultColumn& column : rows->columns) {
    column.name = approved->guarded.authored_name(std::move(column.name));
  }
  return rows;
}

}  // namespace sqlore
