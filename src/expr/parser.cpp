#include "expr/parser.h"

#include <fmt/core.h>

#include <array>

#include "base/number.h"
#include "base/phrases.h"
#include "base/ranges.h"
#include "expr/flink_syntax.h"
#include "expr/interval_fields.h"

namespace windowcli {
namespace {

using Form = Node::Form;
using Nodes = std::vector<NodePtr>;

// Binary operators, from the loosest to the tightest.
int binding_of(std::string_view symbol) {
  if (is_one_of(symbol, {"=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>", "!<", "!>"})) return 1;
  if (is_one_of(symbol, {"|", "^", "&"})) return 2 + static_cast<int>(std::string_view("|^&").find(symbol));
  if (is_one_of(symbol, {"+", "-", "||"})) return 5;
  return is_one_of(symbol, {"*", "/", "%", "div"}) ? 6 : 0;
}

struct TypeName {
  std::string_view name;
  Kind kind;
  int amount = 0;
};

constexpr auto kTypeNames = std::to_array<TypeName>({{"boolean", Kind::Bool},
                                                     {"tinyint", Kind::Int, 8},
                                                     {"byte", Kind::Int, 8},
                                                     {"smallint", Kind::Int, 16},
                                                     {"short", Kind::Int, 16},
                                                     {"int", Kind::Int, 32},
                                                     {"integer", Kind::Int, 32},
                                                     {"bigint", Kind::BigInt, 64},
                                                     {"long", Kind::BigInt, 64},
                                                     {"decimal", Kind::Decimal, 10},
                                                     {"numeric", Kind::Decimal, 10},
                                                     {"double", Kind::Double, 64},
                                                     {"float", Kind::Double, 32},
                                                     {"real", Kind::Double, 32},
                                                     {"string", Kind::Text},
                                                     {"varchar", Kind::Text},
                                                     {"date", Kind::Date},
                                                     {"timestamp", Kind::Timestamp},
                                                     {"timestamp_ltz", Kind::Timestamp},
                                                     {"timestamp_ntz", Kind::Timestamp}});

struct IntervalUnit {
  std::string_view name;
  Kind kind;
  int64_t size;
};

constexpr auto kIntervalUnits =
    std::to_array<IntervalUnit>({{"year", Kind::Months, 12},
                                 {"month", Kind::Months, 1},
                                 {"week", Kind::Interval, 7 * kMicrosPerDay},
                                 {"day", Kind::Interval, kMicrosPerDay},
                                 {"hour", Kind::Interval, 3600 * kMicrosPerSecond},
                                 {"minute", Kind::Interval, 60 * kMicrosPerSecond},
                                 {"second", Kind::Interval, kMicrosPerSecond},
                                 {"millisecond", Kind::Interval, 1000},
                                 {"microsecond", Kind::Interval, 1}});

const IntervalUnit* find_interval_unit(std::string_view word) {
  if (word.ends_with('s') || word.ends_with('S')) word.remove_suffix(1);
  for (const IntervalUnit& unit : kIntervalUnits) {
    if (same_ignoring_case(unit.name, word)) return &unit;
  }
  return nullptr;
}

class Parser {
 public:
  Parser(TokenStream& tokens, Clauses* clauses) : tokens_(tokens), clauses_(clauses) {}

  NodePtr expression() {
    return nested(
        [this] { return chain("or", [this] { return chain("and", [this] { return negation(); }); }); });
  }

 private:
  template <class Parse>
  NodePtr nested(const Parse& parse) {
    const TokenStream::Nesting nesting(tokens_);
    return parse();
  }

  // A long run of ANDs or ORs is one node, not a deep one.
  template <class Parse>
  NodePtr chain(std::string_view keyword, const Parse& parse) {
    Nodes terms = {parse()};
    const Location at = location();
    while (accept(keyword)) terms.push_back(parse());
    return terms.size() == 1 ? terms[0] : call(keyword, at, terms);
  }

  NodePtr negation() {
    const Location at = location();
    if (accept("not") || (!is_flink() && accept("!")))
      return call("not", at, {nested([this] { return negation(); })});
    return predicate(binary(1));
  }

  NodePtr predicate(const NodePtr& value) {
    const Location at = location();
    const bool is_test = accept("is");
    const bool is_negated = accept("not");
    const NodePtr node = is_test ? test(value, at) : comparison_with_keyword(value, at, is_negated);
    if (!node && is_negated) fail("expected IN, BETWEEN, LIKE, ILIKE or RLIKE after NOT");
    if (!node) return value;
    return is_negated ? call("not", at, {node}) : node;
  }

  NodePtr test(const NodePtr& value, const Location& at) {
    if (accept("null") || accept("unknown")) return call("isnull", at, {value});
    if (is("true") || is("false")) return call("<=>", at, {call("and", at, {value}), primary()});
    if (!accept("distinct")) fail("expected NULL, TRUE, FALSE or DISTINCT FROM after IS");
    expect("from");
    return call("not", at, {call("<=>", at, {value, binary(1)})});
  }

  NodePtr comparison_with_keyword(const NodePtr& value, const Location& at, bool is_negated) {
    if (accept("between")) return between(value, at);
    if (accept("in")) return call("in", at, list({value}));
    if (accept("rlike") || accept("regexp")) return call("rlike", at, {value, binary(1)});
    const bool is_similar = is_flink() && accept("similar to");
    if (!is_similar && !is("like") && !is("ilike")) return nullptr;
    const std::string name = is_similar ? "$similar" : ascii_lower(take().text);
    if (!is_flink() && (is("any") || is("some") || is("all")) && is("(", 1)) {
      // NOT LIKE ANY negates each test, and the caller negates the whole.
      const bool needs_all = is("all") != is_negated;
      take();
      Nodes tests = list({});
      for (NodePtr& pattern : tests) pattern = call(name, at, {value, pattern});
      return call(needs_all ? "and" : "or", at, tests);
    }
    Nodes arguments = {value, binary(1)};
    if (accept("escape")) arguments.push_back(primary());
    return call(name, at, arguments);
  }

  NodePtr between(const NodePtr& value, const Location& at) {
    const bool is_symmetric = is_flink() && !accept("asymmetric") && accept("symmetric");
    const NodePtr low = binary(1);
    expect("and");
    const NodePtr high = binary(1);
    const auto within = [&](const NodePtr& least, const NodePtr& most) {
      return call("and", at, {call(">=", at, {value, least}), call("<=", at, {value, most})});
    };
    return is_symmetric ? call("or", at, {within(low, high), within(high, low)}) : within(low, high);
  }

  NodePtr binary(int loosest) {
    NodePtr left = unary();
    while (true) {
      const bool is_operator = peek().kind == Token::Kind::Symbol || peek().kind == Token::Kind::Word;
      const std::string symbol = is_operator ? ascii_lower(peek().text) : "";
      const int binding = binding_of(symbol);
      if (binding < loosest) return left;
      const Location at = location();
      if (is_flink() && symbol == "!=") at.fail_as_engine_does("write <> for !=");
      if (is_flink() && symbol == "<=>") at.fail_as_engine_does("write IS NOT DISTINCT FROM for <=>");
      take();
      left = call(symbol, at, {left, binary(binding + 1)});
    }
  }

  NodePtr unary() {
    const Location at = location();
    if (is("-") && peek(1).kind == Token::Kind::Number) {
      take();
      return postfix(leaf(Form::Number, "-" + take().text, at));
    }
    if (!is("-") && !is("+") && !is("~")) return postfix(primary());
    const std::string symbol = take().text;
    return call(symbol == "-"   ? "negative"
                : symbol == "+" ? "positive"
                                : "~",
                at, {nested([this] { return unary(); })});
  }

  NodePtr postfix(NodePtr node) {
    for (Location at = location(); is("[") || is("::"); at = location()) {
      if (is_flink() && is("::")) at.fail_as_engine_does("write CAST(x AS type) for x::type");
      if (accept("::")) {
        node = cast("cast", at, node);
      } else {
        take();
        node = call("get", at, {node, expression()});
        expect("]");
      }
    }
    return node;
  }

  NodePtr primary() {
    const Location at = location();
    if (NodePtr subquery = clauses_ != nullptr ? clauses_->before_value() : nullptr) return subquery;
    if (NodePtr literal = is_flink() ? parse_flink_literal(tokens_) : nullptr) return literal;
    if (accept("(")) return closed(expression());
    if (peek().kind == Token::Kind::Number) return leaf(Form::Number, take().text, at);
    if (peek().kind == Token::Kind::String) {
      std::string text;
      while (peek().kind == Token::Kind::String) text += take().text;
      return leaf(Form::String, text, at);
    }
    if (peek().kind == Token::Kind::End) fail("the expression ends too soon");
    if (peek().kind == Token::Kind::Symbol || is("and") || is("or") || is("then") || is("when") ||
        is("else")) {
      fail(fmt::format("expected a value, but found {}", quote(peek().text)));
    }
    if (accept("null")) return leaf(Form::Null, "", at);
    if (is("true") || is("false")) return leaf(Form::Boolean, ascii_lower(take().text), at);
    if (accept("case")) return case_expression(at);
    if ((is("date") || is("timestamp")) && peek(1).kind == Token::Kind::String) {
      const Kind kind = same_ignoring_case(take().text, "date") ? Kind::Date : Kind::Timestamp;
      const NodePtr text = primary();
      // Flink's literal has as many places as are written.
      const size_t point = is_flink() ? text->text.find('.') : std::string::npos;
      const size_t places =
          point == std::string::npos ? 0 : std::min<size_t>(text->text.size() - point - 1, 9);
      return finish_node({Form::Cast, "literal", at, {text}, {kind, static_cast<int>(places)}});
    }
    if (is_spark_script(tokens_.dialect()) && is("interval") && is("to", 3))
      return parse_flink_literal(tokens_);
    if (is("interval") && (is_amount(1) || peek(1).kind == Token::Kind::String)) return interval(at);
    if (peek().kind == Token::Kind::Word && is("(", 1))
      return clauses_ != nullptr ? clauses_->after_call(function(at)) : function(at);

    std::string name = take().text;
    while (is(".") && (peek(1).kind == Token::Kind::Word || peek(1).kind == Token::Kind::QuotedName)) {
      name += take().text;
      name += take().text;
    }
    return leaf(Form::Column, name, at);
  }

  NodePtr case_expression(const Location& at) {
    const NodePtr subject = is("when") ? nullptr : expression();
    Nodes parts;
    do {
      const Location when = location();
      expect("when");
      Nodes tests;
      do {
        tests.push_back(subject ? call("=", when, {subject, expression()}) : expression());
      } while (subject && is_flink() && accept(","));
      parts.push_back(tests.size() == 1 ? tests[0] : call("or", when, tests));
      expect("then");
      parts.push_back(expression());
    } while (is("when"));
    parts.push_back(accept("else") ? expression() : leaf(Form::Null, "", at));
    expect("end");
    return call("case", at, parts);
  }

  NodePtr function(const Location& at) {
    if (NodePtr special = is_flink() ? parse_flink_call(tokens_, clauses_) : nullptr) return special;
    std::string name = ascii_lower(take().text);
    take();
    // These are the names of operators' nodes, and of no function in Flink.
    if (is_flink() && is_one_of(name, {"isnull", "negative", "positive", "get"})) name = ascii_upper(name);
    if (name == "cast" || name == "try_cast") {
      const NodePtr value = expression();
      expect("as");
      return closed(cast(name, at, value));
    }
    if (name == "extract") {
      const NodePtr field = leaf(Form::String, peek().text, location());
      take();
      expect("from");
      return closed(call("date_part", at, {field, expression()}));
    }
    if (name == "trim") return trim_call(at);
    const bool has_quantifier = is_one_of(name, {"count", "sum", "avg", "min", "max"}) || is_flink();
    // Spark refuses DISTINCT in a stream even where it changes nothing.
    if (is_spark_script(tokens_.dialect())
            ? accept("distinct")
            : has_quantifier && accept("distinct") && name != "min" && name != "max")
      name += "_distinct";
    if (name == "count") accept("*");

    Nodes arguments;
    const bool names_unit =
        peek().kind == Token::Kind::Word && find_interval_unit(peek().text) != nullptr && is(",", 1);
    if (names_unit && !is_flink() && is_one_of(name, {"dateadd", "date_add", "datediff", "date_diff"}) &&
        has_third_argument()) {
      name = name.ends_with("add") ? "timestampadd" : "timestampdiff";
    }
    if (is_one_of(name, {"timestampadd", "timestampdiff"}) && peek().kind == Token::Kind::Word) {
      arguments.push_back(leaf(Form::String, peek().text, location()));
      take();
      expect(",");
    }
    if (name == "position") arguments.push_back(nested([this] { return binary(1); }));
    if (name == "position" && !accept("in")) expect(",");
    const bool takes_from = is_one_of(name, {"substring", "substr"}) || (is_flink() && name == "position");
    while (!is(")")) {
      arguments.push_back(expression());
      if (!accept(",") && !(takes_from && (accept("from") || accept("for")))) break;
      if (is(")")) fail("expected a value after the comma");
    }
    return closed(call(name, at, arguments));
  }

  bool has_third_argument() const {
    int commas = 0;
    for (int ahead = 0, depth = 0; depth >= 0 && peek(ahead).kind != Token::Kind::End; ++ahead) {
      depth += static_cast<int>(is("(", ahead)) - static_cast<int>(is(")", ahead));
      commas += depth == 0 && is(",", ahead) ? 1 : 0;
    }
    return commas >= 2;
  }

  NodePtr trim_call(const Location& at) {
    std::string_view name = "btrim";
    if (accept("leading")) name = "ltrim";
    if (accept("trailing")) name = "rtrim";
    accept("both");
    if (accept("from")) return closed(call(name, at, {expression()}));
    const NodePtr first = expression();
    if (!accept("from") && !accept(",")) return closed(call(name, at, {first}));
    const NodePtr text = expression();
    return closed(call(name, at, name == "btrim" ? Nodes{text, first} : Nodes{first, text}));
  }

  NodePtr cast(const std::string& manner, const Location& at, const NodePtr& value) {
    const auto* named = find_if(kTypeNames, [this](const TypeName& type) { return is(type.name); });
    if (named == kTypeNames.end()) {
      fail("expected a type: BOOLEAN, INT, BIGINT, DECIMAL(p,s), DOUBLE, STRING, DATE or TIMESTAMP");
    }
    take();
    Node node{Form::Cast, manner, at, {value}, {named->kind}, named->amount};
    if (named->kind == Kind::Decimal && accept("(")) {
      node.amount = tokens_.take_number(1, kMaxDecimalDigits);
      if (accept(",")) node.type.scale = tokens_.take_number(0, static_cast<int>(node.amount));
      expect(")");
    } else if (named->kind == Kind::Text && accept("(")) {
      tokens_.take_number(1, std::numeric_limits<int>::max());
      expect(")");
    }
    return finish_node(node);
  }

  bool is_amount(size_t ahead) const {
    const size_t digits = ahead + (is("-", ahead) || is("+", ahead) ? 1 : 0);
    return (peek(digits).kind == Token::Kind::Number || peek(digits).kind == Token::Kind::String) &&
           peek(digits + 1).kind == Token::Kind::Word && find_interval_unit(peek(digits + 1).text) != nullptr;
  }

  // INTERVAL 1 HOUR 30 MINUTES, INTERVAL '90' MINUTE, or INTERVAL '1 hour 30 minutes'.
  NodePtr interval(const Location& at) {
    take();
    Names words;
    if (!is_amount(0)) {
      const std::string text = take().text;
      for (const std::string_view word : split(text, ' ')) {
        if (!word.empty()) words.emplace_back(word);
      }
    }
    while (is_amount(0)) {
      words.push_back(is("-") || is("+") ? take().text : "");
      words.back() += take().text;
      words.push_back(take().text);
    }
    Node node{.form = Form::Interval, .location = at};
    for (size_t i = 0; i == 0 || i < words.size(); i += 2) {
      const IntervalUnit* unit = i + 1 < words.size() ? find_interval_unit(words[i + 1]) : nullptr;
      const std::optional<Number> amount = unit != nullptr ? parse_number(words[i]) : std::nullopt;
      if (!amount || amount->whole_digits() > 12 || (i > 0 && node.type.kind != unit->kind) ||
          (unit->kind == Kind::Months && amount->scale() > 0)) {
        at.fail(
            "an interval is written as in INTERVAL 1 HOUR 30 MINUTES, "
            "and cannot mix months with shorter units");
      }
      const Int128 total = node.amount + in_units(*amount, 6).value_or(0) * unit->size / kMicrosPerSecond;
      if (!fits<int64_t>(total)) at.fail("the interval is too long");
      const Type part = unit->kind == Kind::Months ? Type{Kind::Months}
                                                   : interval_of_unit(amount->scale() > 0 ? 1 : unit->size);
      node.type = i > 0 && part.kind == Kind::Interval ? interval_of_both(node.type, part) : part;
      node.text = unit->name;
      node.amount = static_cast<int64_t>(total);
    }
    return finish_node(node);
  }

  Nodes list(Nodes items) {
    expect("(");
    do {
      items.push_back(expression());
    } while (accept(","));
    expect(")");
    return items;
  }

  NodePtr closed(NodePtr node) {
    expect(")");
    return node;
  }

  static NodePtr call(std::string_view name, const Location& at, Nodes arguments) {
    return call_node(name, at, std::move(arguments));
  }
  static NodePtr leaf(Form form, std::string text, const Location& at) {
    return finish_node({form, std::move(text), at});
  }

  bool is_flink() const { return tokens_.dialect() == Dialect::Flink; }
  const Token& peek(size_t ahead = 0) const { return tokens_.peek(ahead); }
  const Token& take() { return tokens_.take(); }
  Location location() const { return tokens_.location(); }
  bool is(std::string_view text, size_t ahead = 0) const { return tokens_.is(text, ahead); }
  bool accept(std::string_view text) { return tokens_.accept(text); }
  void expect(std::string_view text) { tokens_.expect(text); }
  [[noreturn]] void fail(const std::string& message) const { tokens_.fail(message); }

  TokenStream& tokens_;
  Clauses* clauses_;
};

}  // namespace

std::optional<CalendarInterval> parse_calendar_interval(std::string_view text) {
  std::vector<std::string_view> words = split(trim(text), ' ');
  std::erase(words, "");
  const size_t first = !words.empty() && same_ignoring_case(words[0], "interval") ? 1 : 0;
  if (words.size() == first || (words.size() - first) % 2 != 0) return std::nullopt;
  CalendarInterval total;
  for (size_t i = first; i < words.size(); i += 2) {
    const IntervalUnit* unit = find_interval_unit(words[i + 1]);
    const std::optional<Number> amount = unit != nullptr ? parse_number(words[i]) : std::nullopt;
    if (!amount || amount->whole_digits() > 18 || (!amount->written_whole && unit->name != "second"))
      return std::nullopt;
    int64_t& part = unit->kind == Kind::Months ? total.months : total.micros;
    const Int128 sum = part + in_units(*amount, 6).value_or(0) * unit->size / kMicrosPerSecond;
    if (!fits<int64_t>(sum)) return std::nullopt;
    part = static_cast<int64_t>(sum);
  }
  return total;
}

NodePtr parse_expression(TokenStream& tokens, Clauses* clauses) {
  return Parser(tokens, clauses).expression();
}

NodePtr parse_expression(const std::string& flag, const std::string& sql, size_t begin, Dialect dialect) {
  TokenStream tokens({std::make_shared<Location::Text>(Location::Text{
                          flag, sql, false, is_spark_script(dialect) ? dialect : Dialect::Flink}),
                      begin},
                     dialect);
  NodePtr node = parse_expression(tokens, nullptr);
  if (tokens.peek().kind != Token::Kind::End)
    tokens.fail("an operator is missing here. A name with spaces goes in `backquotes`, and text in 'quotes'");
  return node;
}

}  // namespace windowcli
