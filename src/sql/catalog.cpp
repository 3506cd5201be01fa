#include "sql/catalog.h"

#include "base/error.h"
#include "base/phrases.h"
#include "base/ranges.h"

namespace windowcli {

Catalog::Catalog(std::vector<Statement> script, const std::string& file,
                 const std::optional<std::string>& wanted)
    : script_(std::move(script)) {
  choose_query(file, wanted);
  for (Statement& statement : script_) {
    // A view runs only when it is read, and so under the settings at the end.
    if (&statement == query_ && statement.kind != Statement::Kind::CreateView) break;
    if (statement.kind != Statement::Kind::Drop || statement.name.text != query_->name.text) apply(statement);
  }
}

void Catalog::choose_query(const std::string& file, const std::optional<std::string>& wanted) {
  Names named;
  const Statement* last_view = nullptr;
  for (const Statement& statement : script_) {
    if (!statement.query && !statement.refusal) continue;
    if (statement.kind != Statement::Kind::Query) named.push_back(statement.name.text);
    if (statement.kind == Statement::Kind::CreateView) last_view = &statement;
    if (wanted ? statement.kind != Statement::Kind::Query && is_same_table(statement.name.text, *wanted)
               : statement.kind != Statement::Kind::CreateView)
      query_ = &statement;
  }
  if (query_ == nullptr && !wanted) query_ = last_view;
  if (query_ != nullptr) return;
  if (!wanted) fail("{} has no query. Add a SELECT or an INSERT INTO", file);
  const std::string suggestion = did_you_mean(*wanted, named);
  for (std::string& name : named) name = quote(name);
  fail("--query: {} has no view {}, and no INSERT into a table of that name{}", file, quote(*wanted),
       named.empty() ? "" : fmt::format(".{} It has {}", suggestion, listed(named)));
}

void Catalog::apply(Statement& statement) {
  const SqlName& name = statement.name;
  if (statement.kind == Statement::Kind::Set || statement.kind == Statement::Kind::Reset) {
    const bool resets_all = statement.kind == Statement::Kind::Reset && name.text.empty();
    std::erase_if(settings_, [&](const Property& setting) { return resets_all || setting.key == name.text; });
    if (statement.kind == Statement::Kind::Set)
      settings_.push_back({name.text, statement.value, name.location});
  } else if (statement.kind == Statement::Kind::Drop) {
    defined_.erase(name.text);
  } else if (statement.kind == Statement::Kind::CreateTable ||
             statement.kind == Statement::Kind::CreateView) {
    if (defined_.contains(name.text) && statement.keeps_existing) return;
    if (defined_.contains(name.text) && !statement.replaces)
      name.location.fail(fmt::format("{} is defined twice", quote(name.text)));
    if (statement.table.like) inherit(statement.table);
    defined_[name.text] = &statement;
  }
}

void Catalog::inherit(TableDefinition& table) const {
  const TableDefinition& model = find(*table.like).table;
  const auto includes = [&](const std::string& part) {
    const auto says = [&](const std::string& word) {
      return std::count(table.excluded.begin(), table.excluded.end(), word) > 0;
    };
    return !says(part) && (!says("all") || says('+' + part));
  };
  std::vector<ColumnDefinition> columns;
  for (const ColumnDefinition& column : model.columns) {
    if ((column.computed && !includes("generated")) || (column.metadata_key && !includes("metadata")))
      continue;
    const auto own = find_if(
        table.columns, [&](const ColumnDefinition& other) { return other.name.text == column.name.text; });
    columns.push_back(own == table.columns.end() ? column : *own);
    if (own != table.columns.end()) table.columns.erase(own);
  }
  table.columns.insert(table.columns.begin(), columns.begin(), columns.end());
  if (!table.watermark && includes("watermarks")) table.watermark = model.watermark;
  if (includes("options"))
    table.options.insert(table.options.begin(), model.options.begin(), model.options.end());
}

const Statement& Catalog::find(const SqlName& name) const {
  if (const auto found = defined_.find(name.text); found != defined_.end()) return *found->second;
  Names known;
  const Statement* match = nullptr;
  for (const auto& [defined, statement] : defined_) {
    known.push_back(defined);
    if (is_same_table(defined, name.text) && std::exchange(match, statement) != nullptr)
      name.location.fail_unsupported(
          fmt::format("a name that tables of two databases have, {}", quote(name.text)),
          "Put the database before it");
  }
  if (match != nullptr) return *match;
  const std::string suggestion = did_you_mean(name.text, known);
  name.location.fail(
      fmt::format("the script has no table or view {} by this point.{}", quote(name.text),
                  suggestion.empty() ? " If a catalog has it, add its CREATE TABLE" : suggestion));
}

bool Catalog::defines(const SqlName& name) const {
  return any_of(defined_, [&](const auto& entry) { return is_same_table(entry.first, name.text); });
}

bool Catalog::fills(const Statement& table) const {
  return any_of(script_, [&](const Statement& statement) {
    return statement.kind == Statement::Kind::Insert && is_same_table(statement.name.text, table.name.text);
  });
}

bool Catalog::declares_function(std::string_view name) const {
  return any_of(script_, [&](const Statement& statement) {
    return statement.kind == Statement::Kind::CreateFunction &&
           is_same_table(ascii_lower(statement.name.text), name);
  });
}

Names Catalog::table_names() const {
  Names names;
  for (const Statement& statement : script_) {
    if (statement.kind == Statement::Kind::CreateTable) names.push_back(statement.name.text);
  }
  return names;
}

const Property* find_property(const Properties& properties, std::string_view key) {
  const auto found = std::find_if(properties.rbegin(), properties.rend(),
                                  [&](const Property& property) { return property.key == key; });
  return found == properties.rend() ? nullptr : &*found;
}

}  // namespace windowcli
