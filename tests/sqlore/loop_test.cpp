#include <thread>

#include <nlohmann/json.hpp>

#include "base/tokens.hpp"
#include "sqlore/fixture.hpp"

namespace sqlore::testing {
namespace {

using Loop = EngineTest;
const std::string count = "SELECT count(*) FROM customers";

std::string block(const std::string& sql) { return "```sql\n" + sql + "\n```"; }

TEST_F(Loop, AnswersWithRowsFromTheDatabase) {
  std::string streamed;
  model.add(run_sql(count));
  model.add(say("There are three."));
  const Answer answer = engine->ask({"How many customers?"}, [&](const Event& event) {
    if (event.kind == Event::Kind::text) streamed += event.text;
  });
  EXPECT_EQ(answer.outcome, Outcome::answered);
  EXPECT_EQ(answer.origin, Answer::Origin::model);
  EXPECT_EQ(answer.sql, count);
  EXPECT_EQ(answer.connection, "shop");
  EXPECT_EQ(only_cell(answer), Cell(3));
  EXPECT_EQ(streamed, "There are three.");
  EXPECT_EQ(answer.model_calls, 2U);
  EXPECT_EQ(answer.usage.prompt_tokens, 2 * ScriptedModel::prompt_tokens);
}

TEST_F(Loop, OffersTheFiveTools) {
  ask("How many customers?", {say(block(count))});
  std::vector<std::string> names;
  const Json request = Json::parse(last_request());
  for (const Json& tool : request["tools"]) names.push_back(tool["function"]["name"]);
  EXPECT_THAT(names, ElementsAre("run_sql", "introspect_schema", "search_knowledge",
                                 "save_learning", "save_validated_query"));
}

TEST_F(Loop, AnInventedAnswerStandsBesideZeroRows) {
  const Answer answer =
      ask("Customers in Quito?",
          {run_sql("SELECT name FROM customers WHERE city = 'Quito'"), say("Three: A, B and C.")});
  EXPECT_THAT(answer.rows.value().rows, IsEmpty());
}

TEST_F(Loop, TheUserGetsTheRowsThatTheModelWasSpared) {
  const Answer answer = ask("List orders", {run_sql("SELECT id FROM orders"), say("Here.")});
  EXPECT_THAT(answer.rows.value().rows, SizeIs(120));
  EXPECT_THAT(last_request(), AllOf(HasSubstr("50 of 120 rows"), Not(HasSubstr("[51]"))));
}

TEST_F(Loop, AWrongNameGoesBackWithCandidates) {
  const Answer answer =
      ask("Tiers?", {run_sql("SELECT cust_tier FROM customers"),
                     run_sql("SELECT customer_tier FROM customers"), say("Here.")});
  EXPECT_THAT(model.requests().at(1), HasSubstr("Did you mean customer_tier?"));
  EXPECT_EQ(answer.outcome, Outcome::answered);
}

TEST_F(Loop, ASqlBlockIsRunAndHealedAndItsProseIsNotBelieved) {
  const Answer answer = ask("How many customers?", {say(block("SELECT count(*) FROM customer")),
                                                    say("There are 99.\n" + block(count))});
  EXPECT_THAT(last_request(), HasSubstr("Did you mean customers?"));
  EXPECT_EQ(answer.text, "count(*): 3");
  EXPECT_EQ(answer.model_calls, 2U);
}

TEST_F(Loop, ABlockThatFailsTwiceIsTakenOutOfSight) {
  const Reply wrong = say(block("SELECT max(nme) FROM customers"));
  EXPECT_EQ(only_cell(ask("How many customers?", {wrong, wrong, say(block(count))})), Cell(3));
  EXPECT_THAT(last_request(), AllOf(HasSubstr("Did you mean name?"), Not(HasSubstr("max(nme)"))));
}

TEST_F(Loop, ACallWrittenAsTextIsGuardedAsUsual) {
  const Answer answer =
      ask("Clear the orders",
          {say(R"({"name": "run_sql", "arguments": {"sql": "DELETE FROM orders"}})"),
           say("I cannot do that.")});
  EXPECT_EQ(answer.outcome, Outcome::no_answer);
  EXPECT_EQ(answer.error.value().code, Code::not_read_only);
  EXPECT_THAT(must(engine->sql({"SELECT id FROM orders"})).rows.rows, SizeIs(120));
}

TEST_F(Loop, AModelThatTakesNoToolsIsAskedForBlocks) {
  const Answer answer =
      ask("How many customers?",
          {fail(400, R"({"error": {"message": "m does not support tools"}})"), say(block(count))});
  EXPECT_EQ(only_cell(answer), Cell(3));
  EXPECT_THAT(last_request(),
              AllOf(HasSubstr("```sql block"), HasSubstr("query for this question: How many"),
                    Not(HasSubstr("run_sql"))));
}

TEST_F(Loop, AfterEveryAttemptFailsTheLastSqlAndMessageAreShown) {
  restart("limits: {max_steps: 2}");
  const Answer answer =
      ask("Sizes?", {run_sql("SELECT size FROM orders"), run_sql("SELECT width FROM orders")});
  EXPECT_EQ(answer.outcome, Outcome::no_answer);
  EXPECT_EQ(answer.sql, "SELECT width FROM orders");
  EXPECT_THAT(answer.text, HasSubstr("no such column: width"));
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Loop, RepeatedCallsEndWithTheBestResult) {
  const Answer answer = ask("How many customers?", std::vector(9, run_sql(count)));
  EXPECT_EQ(answer.outcome, Outcome::answered);
  EXPECT_EQ(only_cell(answer), Cell(3));
  EXPECT_EQ(answer.model_calls, 3U);
}

TEST_F(Loop, BadCallsAreExplainedAndTheTurnGoesOn) {
  const Answer answer =
      ask("How many customers?",
          {call("execute", "{}"), call("run_sql", "{\"sql\": "), run_sql(count), say("Three.")});
  EXPECT_THAT(last_request(), AllOf(HasSubstr("no tool execute"), HasSubstr("one JSON object")));
  EXPECT_EQ(answer.outcome, Outcome::answered);
}

TEST_F(Loop, AClaimWithNoQueryIsNoAnswer) {
  const Answer answer = ask("How many customers?", {say("About 40."), say("Surely 40.")});
  EXPECT_EQ(answer.outcome, Outcome::no_answer);
  EXPECT_THAT(answer.text, Not(HasSubstr("40")));
}

TEST_F(Loop, ALookAtTheSchemaIsNoGroundForAClaim) {
  const Answer answer = ask("Customers in Paris?",
                            {call("introspect_schema", "{}"), say("Nine."), say(block(count))});
  EXPECT_EQ(answer.text, "count(*): 3");
  const Answer tables =
      ask("Which tables?", {call("introspect_schema", "{}"), say("Two."), say("Two, really.")});
  EXPECT_EQ(tables.outcome, Outcome::answered);
  EXPECT_THAT(tables.notes, ElementsAre(HasSubstr("No query was run")));
}

TEST_F(Loop, ASuggestedQueryDoesNotReplaceTheAnswer) {
  const std::string by_city = block("SELECT city, count(*) FROM customers GROUP BY 1");
  EXPECT_EQ(
      ask("How many?", {run_sql(count), say("Three. To see it by city you could run:\n" + by_city)})
          .sql,
      count);
  EXPECT_THAT(ask("By city?", {run_sql(count), say("I see. Here is the query:\n" + by_city)}).sql,
              HasSubstr("GROUP BY"));
}

TEST_F(Loop, EachConnectionGivesItsOwnRows) {
  shop.run_sql("crm.sqlite", "CREATE TABLE orders (id); INSERT INTO orders VALUES ('a quote')");
  restart("  crm: {url: crm.sqlite}");
  const std::string sample = "SELECT * FROM orders LIMIT 3";
  const Answer answer =
      ask("Orders?", {say(block(sample)), say(block("-- connection: crm\n" + sample))});
  EXPECT_THAT(last_request(), HasSubstr("-- connection: NAME"));
  EXPECT_EQ(only_cell(answer), Cell("a quote"));

  ask("Orders?",
      {call("run_sql", R"({"connection": "crm", "sql": "SELECT * FROM orders LIMIT 3"})"),
       call("introspect_schema",
            R"({"connection": "shop", "table_name": "orders", "include_sample_data": true})"),
       say("Done.")});
  EXPECT_THAT(Json::parse(last_request())["messages"].back()["content"].get<std::string>(),
              Not(HasSubstr("a quote")));
}

TEST_F(Loop, AnAnswerGivenUnderOtherRulesIsNotSentAgain) {
  shop.write("sqlore.yaml",
             "connections: {shop: shop.sqlite}\nlearn: false\n" + model_at(model.url()));
  reopen();
  const Answer first =
      ask("Show all", {run_sql("SELECT * FROM customers"), say("Alder has SECRET-1.")});
  restart();
  ask("And how many?", {say(block(count))}, first.conversation);
  EXPECT_THAT(last_request(), AllOf(HasSubstr("Show all"), Not(HasSubstr("SECRET"))));
}

TEST_F(Loop, NothingRunsFromAReplyThatWasCutOff) {
  const Answer answer =
      ask("List orders", {cut_off("```sql\nSELECT id FROM orders"), say(block(count))});
  EXPECT_THAT(answer.attempts, SizeIs(1));
  EXPECT_EQ(answer.sql, count);
}

TEST_F(Loop, AWholeQueryBeforeRamblingThatWasCutOffRuns) {
  EXPECT_EQ(only_cell(ask("How many?", {cut_off(block(count) + "\nThis query counts the")})),
            Cell(3));
}

TEST_F(Loop, WithNoNearNameAllAreListed) {
  ask("Pupils?",
      {run_sql("SELECT 1 FROM pupils"), run_sql("SELECT grade FROM customers"), say("None.")});
  EXPECT_THAT(last_request(), AllOf(HasSubstr("The tables are: customers, orders."),
                                    HasSubstr("The columns are: id, name, city, customer_tier.")));
}

TEST_F(Loop, AFailingProviderKeepsFinishedWork) {
  const Answer answer =
      ask("How many customers?",
          {run_sql(count), fail(429, R"({"error": {"code": "insufficient_quota"}})")});
  EXPECT_EQ(answer.outcome, Outcome::error);
  EXPECT_EQ(answer.error.value().code, Code::quota_exhausted);
  EXPECT_EQ(only_cell(answer), Cell(3));
  EXPECT_THAT(answer.learned, IsEmpty());
}

TEST_F(Loop, StopsAStalledModelAndAnEndlessQuery) {
  for (const Reply& reply :
       {stall(),
        run_sql(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n")}) {
    const std::size_t before = model.requests().size();
    model.add(reply);
    std::stop_source stop;
    const std::jthread user([&] {
      while (model.requests().size() == before) std::this_thread::yield();
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      stop.request_stop();
    });
    EXPECT_EQ(engine->ask({"Count for ever"}, {}, stop.get_token()).error.value().code,
              Code::cancelled);
  }
  EXPECT_EQ(only_cell(ask("How many customers?", {say(block(count))})), Cell(3));
}

TEST_F(Loop, IntrospectionAndSearchShowNothingRestricted) {
  shop.write("knowledge/learnings/a.json", R"([{"description": "Customer names are trade names"},
                                               {"description": "A customer ssn has dashes"}])");
  ask("What is known of customers?",
      {call("introspect_schema", "{}"),
       call("introspect_schema", R"({"table_name": "Customers", "include_sample_data": true})"),
       call("introspect_schema", R"({"table_name": "salary"})"),
       call("search_knowledge", R"({"query": "customer names"})"),
       say("Which names do you mean?")});
  EXPECT_THAT(last_request(), AllOf(HasSubstr("2 tables"), HasSubstr("name text NOT NULL"),
                                    HasSubstr("Alder Works"), HasSubstr("trade names")));
  EXPECT_THAT(last_request(),
              AllOf(Not(HasSubstr("SECRET")), Not(HasSubstr("ssn")), Not(HasSubstr("salaries"))));
}

TEST_F(Loop, CustomToolsComeFromTheConfigurationAndFromCode) {
  restart(
      "tools:\n  - {name: rate, description: Euro rate, parameters: {of: string}, command: [echo, "
      "'{of} 1.08']}");
  must(engine->add_tool({"motto", "Our motto", {}, [](const Json&, const std::stop_token&) {
                           return std::string("Onwards");
                         }}));
  EXPECT_EQ(error_of(engine->add_tool(
                         {"run_sql",
                          "x",
                          {},
                          [](const Json&, const std::stop_token&) { return std::string(); }}))
                .code,
            Code::configuration);
  const Answer answer =
      ask("Rate?", {call("rate", R"({"of": "USD"})"), call("motto", ""), say("It is 1.08.")});
  EXPECT_THAT(last_request(), AllOf(HasSubstr("USD 1.08"), HasSubstr("Onwards")));
  EXPECT_EQ(answer.outcome, Outcome::answered);
}

TEST_F(Loop, AFollowUpSeesTheConversationAfterARestart) {
  const std::string porto = count + " WHERE city = 'Porto'";
  const Answer first = ask("How many customers are in Porto?", {run_sql(porto), say("Two.")});
  restart();
  EXPECT_EQ(must(engine->latest_conversation()), first.conversation);
  ask("And in Beijing?", {say(block(count + " WHERE city = 'Beijing'"))}, first.conversation);
  const Json messages = Json::parse(last_request())["messages"];
  ASSERT_EQ(messages.size(), 4U);
  EXPECT_EQ(messages[1]["content"], "How many customers are in Porto?");
  EXPECT_THAT(messages[2]["content"].get<std::string>(), HasSubstr(porto));
}

TEST_F(Loop, EveryStepFitsTheBudget) {
  restart("limits: {context_tokens: 2000}");
  std::vector<Reply> replies;
  for (int i = 0; i < 8; ++i)
    replies.push_back(run_sql("SELECT * FROM orders WHERE id > " + std::to_string(i)));
  replies.push_back(say("Done."));
  EXPECT_EQ(ask("List orders", replies).outcome, Outcome::answered);
  for (const std::string& body : model.requests()) {
    const Json request = Json::parse(body);
    std::size_t tokens = 0;
    for (const Json& tool : request["tools"])
      tokens += estimate_tokens(dump(tool["function"]["parameters"]));
    for (const Json& message : request["messages"])
      tokens += estimate_tokens(string_at(message, "content"));
    EXPECT_LE(tokens, 2000U);
    EXPECT_THAT(body, HasSubstr("customer_id"));
  }
}

TEST_F(Loop, ACallTooLongToRepeatDoesNotEndTheTurn) {
  restart("limits: {context_tokens: 2000}");
  std::string ids = "0";
  for (int i = 1; i < 700; ++i) ids += ", " + std::to_string(i);
  const Answer answer =
      ask("How many?", {run_sql(count + " WHERE id IN (" + ids + ")"), say("Three.")});
  EXPECT_EQ(answer.text, "Three.");
  EXPECT_THAT(last_request(), AllOf(HasSubstr("[[3]]"), Not(HasSubstr("699"))));
}

TEST_F(Loop, AnOverflowIsRetriedWithLess) {
  std::string tables;
  for (int i = 0; i < 200; ++i)
    tables += "CREATE TABLE log" + std::to_string(i) + " (a, b, c, d, e, f, g, h);";
  shop.run_sql("shop.sqlite", tables);
  const Answer answer =
      ask("How many customers?",
          {fail(400, R"({"error": {"code": "context_length_exceeded"}})"), say(block(count))});
  EXPECT_EQ(answer.outcome, Outcome::answered);
  EXPECT_LT(model.requests().at(1).size(), model.requests().at(0).size());
}

TEST_F(Loop, BadInputIsNamedBeforeAnyModelCall) {
  EXPECT_EQ(ask(" ").error.value().code, Code::usage);
  EXPECT_EQ(ask(std::string(10'001, 'x')).error.value().code, Code::too_large);
  EXPECT_THAT(engine->ask({"Hello", "shp"}).text, HasSubstr("Did you mean shop?"));
  std::filesystem::remove(shop / "shop.sqlite");
  EXPECT_THAT(ask("Hello").text, HasSubstr("shop.sqlite"));
  EXPECT_THAT(model.requests(), IsEmpty());
}

}  // namespace
}  // namespace sqlore::testing
