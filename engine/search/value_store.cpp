#include "search/value_store.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/json.hpp"

namespace sqlore {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_values = 500'000;  // of one connection
constexpr std::size_t most_cache_bytes = 256U << 20U;

// A database that is being written to would be read again for every question. Its cheapest tables
// are, for about 100 ms; the others wait so long that reading takes a hundredth of the time.
constexpr std::int64_t eager_cells = 500'000;
constexpr std::int64_t cells_a_ms = 5000;
constexpr std::int64_t longest_rest_ms = 3'600'000;

// A query costs as much as a few hundred cells, however few it reads.
std::int64_t cells_in(const TableValues& table) {
  return static_cast<std::int64_t>((table.rows + 300) * (table.columns.size() + 1));
}

std::int64_t now_ms() { return std::chrono::system_clock::now().time_since_epoch() / 1ms; }

std::string columns_of(const Table& table) {
  std::string names;
  for (const Column& column : table.columns) {
    if (is_indexable(table, column)) names += column.name + '\n';
  }
  return short_hash(names);
}

std::size_t count_of(const TableValues& table) {
  std::size_t count = 0;
  for (const ColumnValues& column : table.columns) count += column.values.size();
  return count;
}

// A full store still takes a table's short lists, which are the most useful.
void cut_to(std::size_t room, TableValues& table) {
  if (count_of(table) <= room) return;
  const std::size_t share = std::max<std::size_t>(room / table.columns.size(), 20);
  for (ColumnValues& column : table.columns) {
    if (column.values.size() <= share) continue;
    column.values.resize(share);
    column.complete = false;
  }
}

// Stops when `parent` does, or after `time`.
class TimeLimit {
 public:
  TimeLimit(std::chrono::milliseconds time, const std::stop_token& parent)
      : follow_(parent, [this] { source_.request_stop(); }),
        timer_([this, time](const std::stop_token& ending) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any().wait_for(lock, ending, time, [] { return false; });
          source_.request_stop();
        }) {}

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> follow_;
  std::jthread timer_;
};

}  // namespace

bool ValueStore::refresh(const std::shared_ptr<const Catalog>& catalog,
                         std::chrono::milliseconds time, const Reporter& reporter,
                         const std::stop_token& stop) {
  const std::string version = database_.data_version();
  if (catalog == catalog_ && version == fresh_at_version_) return false;
  const bool first = !catalog_;
  if (first) load();
  bool dirty = std::exchange(catalog_, catalog) != catalog && forget_what_changed_shape();
  bool changed = first || dirty;

  const std::vector<const Table*> stale = stale_tables(version);
  if (!stale.empty() && time > 0ms) {
    std::size_t held = 0;
    for (const auto& [name, reading] : readings_) held += count_of(*reading.values);
    const TimeLimit deadline(time, stop);
    for (const Table* table : stale) {
      TableValues values = read_values(database_, *table, deadline.token());
      // A table that had all the time to itself will never do better, so its part is kept.
      const bool cut_short = deadline.token().stop_requested();
      if (cut_short && (table != stale.front() || stop.stop_requested())) break;

      Reading& reading = readings_[table->name];
      if (reading.values) held -= count_of(*reading.values);
      cut_to(most_values - std::min(held, most_values), values);
      held += count_of(values);
      if (!reading.values || *reading.values != values) {
        reading.values = std::make_shared<TableValues>(std::move(values));
        changed = true;
      }
      reading = {reading.values, columns_of(*table), version, now_ms()};
      dirty = true;
    }
  }
  changed = doubt_stale_lists(version) || changed;
  if (const Status saved = dirty ? save() : Done{}; !saved) reporter.warn(saved.error().message);

  const bool all_fresh = std::ranges::all_of(catalog->tables, [&](const Table& table) {
    const auto found = readings_.find(table.name);
    return table.is_view || (found != readings_.end() && found->second.data_version == version);
  });
  fresh_at_version_ = all_fresh ? version : "";
  return changed;
}

std::shared_ptr<const TableValues> ValueStore::values_of(const std::string& table) const {
  const auto found = readings_.find(table);
  return found == readings_.end() ? nullptr : found->second.values;
}

// A list that was whole may have gained a value since.
bool ValueStore::doubt_stale_lists(const std::string& data_version) {
  bool changed = false;
  for (auto& [name, reading] : readings_) {
    if (reading.data_version == data_version ||
        std::ranges::none_of(reading.values->columns, &ColumnValues::complete))
      continue;
    auto doubted = std::make_shared<TableValues>(*reading.values);
    for (ColumnValues& column : doubted->columns) column.complete = false;
    reading.values = std::move(doubted);
    changed = true;
  }
  return changed;
}

// This is also what drops the values of a column that has been hidden since they were read.
bool ValueStore::forget_what_changed_shape() {
  return 0 < std::erase_if(readings_, [&](const auto& entry) {
           const Table* table = catalog_->find(entry.first);
           return table == nullptr || table->is_view || columns_of(*table) != entry.second.columns;
         });
}

std::vector<const Table*> ValueStore::stale_tables(const std::string& data_version) const {
  std::multimap<std::int64_t, const Table*> by_age;
  std::multimap<std::int64_t, const Table*> by_cells;
  std::int64_t all_cells = 0;
  for (const Table& table : catalog_->tables) {
    // Even the first rows of a view can cost a scan of all that it reads.
    if (table.is_view) continue;
    const auto found = readings_.find(table.name);
    if (found == readings_.end()) {
      by_age.emplace(0, &table);
    } else if (found->second.data_version != data_version) {
      all_cells += by_cells.emplace(cells_in(*found->second.values), &table)->first;
    }
  }
  const std::int64_t due = now_ms() - std::min(100 * all_cells / cells_a_ms, longest_rest_ms);
  std::int64_t spent = 0;
  for (const auto& [cells, table] : by_cells) {
    spent += cells;
    const std::int64_t at_ms = readings_.at(table->name).at_ms;
    if (spent <= eager_cells || at_ms <= due) by_age.emplace(at_ms, table);
  }
  std::vector<const Table*> stale;
  for (const auto& [at_ms, table] : by_age) stale.push_back(table);
  return stale;
}

std::filesystem::path ValueStore::file() const {
  const ConnectionSettings& settings = database_.settings();
  return private_folder_ / "cache" / "values" / (short_hash(settings.name) + ".json");
}

void ValueStore::load() {
  const Result<std::string> bytes = read_file(file(), most_cache_bytes);
  const Result<Json> cached = bytes ? parse_json(*bytes) : bytes.error();
  if (!cached || string_at(*cached, "source") != short_hash(database_.settings().url)) return;
  try {
    for (const Json& table : cached->at("tables")) {
      auto values = std::make_shared<TableValues>(table.at("rows").get<std::size_t>());
      for (const Json& column : table.at("values")) {
        values->columns.push_back(
            {column.at("column"), column.at("values"), column.at("complete")});
      }
      readings_[table.at("name")] = {values, table.at("columns"), table.at("data_version"),
                                     table.at("at_ms")};
    }
  } catch (const Json::exception&) {
    readings_.clear();  // a damaged cache is read again
  }
}

Status ValueStore::save() const {
  Json tables = Json::array();
  for (const auto& [name, reading] : readings_) {
    Json columns = Json::array();
    for (const auto& [column, values, complete] : reading.values->columns) {
      columns.push_back({{"column", column}, {"complete", complete}, {"values", values}});
    }
    tables.push_back({{"name", name},
                      {"columns", reading.columns},
                      {"data_version", reading.data_version},
                      {"at_ms", reading.at_ms},

                      {"rows", reading.values->rows},
                      {"values", std::move(columns)}});
  }
  if (Status made = make_private_folder(private_folder_); !made) return made;
  return write_file(file(), dump({{"source", short_hash(database_.settings().url)},
                                  {"tables", std::move(tables)}}));
}

}  // namespace sqlore
