#include <nlohmann/json.hpp>

#include "sqlore/fixture.hpp"

namespace sqlore::testing {
namespace {

class Learning : public EngineTest {
 protected:
  Json only_file(const std::string& folder) {
    const std::vector<std::string> files = shop.files("knowledge/" + folder);
    EXPECT_THAT(files, SizeIs(1));
    return Json::parse(shop.read(files.at(0)));
  }

  const std::string wrong = "SELECT cust_tier FROM customers";
  const std::string right = "SELECT customer_tier FROM customers";
};

TEST_F(Learning, ATurnSavesItsQueryAndItsFixUnasked) {
  const Answer answer =
      ask("What tiers do customers have?", {run_sql(wrong), run_sql(right), say("Two.")});
  EXPECT_THAT(answer.learned, SizeIs(2));
  const Json query = only_file("learned");
  EXPECT_EQ(query["question"], "What tiers do customers have?");
  EXPECT_EQ(query["sql"], right);
  EXPECT_EQ(query["connection"], "shop");
  const Json fix = only_file("learnings");
  EXPECT_EQ(fix["failed_sql"], wrong);
  EXPECT_EQ(fix["sql"], right);
  EXPECT_EQ(fix["category"], "schema_fix");
  EXPECT_EQ(fix["tables"], Json::array({"customers"}));
  EXPECT_THAT(fix["error"].get<std::string>(), HasSubstr("no such column: cust_tier"));

  EXPECT_THAT(prompt("Which tier is each client on?"),
              AllOf(HasSubstr("Question (unconfirmed): What tiers"),
                    HasSubstr("Use customer_tier instead of cust_tier")));
}

TEST_F(Learning, ARepeatAddsNoFileAndStillAsksTheModel) {
  ask("What tiers do customers have?", {run_sql(wrong), run_sql(right), say("Two.")});
  const Answer again =
      ask("what tiers do customers have", {run_sql(wrong), run_sql(right + ";"), say("Two.")});
  EXPECT_EQ(again.origin, Answer::Origin::model);
  EXPECT_THAT(again.learned, IsEmpty());
  EXPECT_THAT(shop.files("knowledge"), SizeIs(2));
}

TEST_F(Learning, AFixIsPairedWithItsMendAndNotWithAProbe) {
  ask("Tiers?", {run_sql(wrong), run_sql("SELECT id, city FROM customers LIMIT 1"), run_sql(right),
                 say("Two.")});
  EXPECT_EQ(only_file("learnings")["sql"], right);
}

TEST_F(Learning, TheQueryThatTheAnswerQuotesIsSavedAndNotALaterProbe) {
  ask("Tiers?",
      {run_sql(right), run_sql("SELECT 1 FROM orders"), say("Two:\n```sql\n" + right + "\n```")});
  EXPECT_EQ(only_file("learned")["sql"], right);
}

TEST_F(Learning, AProbeIsNotSavedWhenTheRealQueryFailed) {
  const Answer answer =
      ask("Tiers?", {run_sql("SELECT id FROM customers"), run_sql(wrong), say("I failed.")});
  EXPECT_THAT(answer.notes, ElementsAre(HasSubstr("earlier query")));
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Learning, ADraftThatTheModelSavedYieldsToItsCorrection) {
  const std::string draft = "SELECT city FROM customers";
  const Answer answer =
      ask("Tiers?", {run_sql(draft),
                     call("save_validated_query",
                          dump(Json{{"name", "n"}, {"question", "Tiers?"}, {"sql", draft}})),
                     run_sql(right), say("Two.")});
  EXPECT_EQ(answer.sql, right);
  EXPECT_EQ(only_file("learned")["sql"], right);
}

TEST_F(Learning, AModelThatGivesUpTeachesNothing) {
  EXPECT_EQ(ask("Churn?", {run_sql(wrong), run_sql(right), say("I cannot answer this.")}).outcome,
            Outcome::no_answer);
  ask("What do staff earn?",
      {run_sql("SELECT * FROM salaries"), run_sql(right), say("Here is something else.")});
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Learning, AProbeIsNotSavedWhenTheModelThenGetsStuck) {
  const Reply look = call("introspect_schema", "{}");
  EXPECT_THAT(ask("Churn?", {run_sql(right), look, look, look}).notes,
              ElementsAre(HasSubstr("did not finish")));
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Learning, AValueThatAnErrorQuotesIsNotSaved) {
  ask("Names?", {run_sql("SELECT json_extract('{}', name) FROM customers"),
                 run_sql("SELECT name FROM customers"), say("Here.")});
  EXPECT_THAT(model.requests().at(1), HasSubstr("Alder Works"));
  EXPECT_THAT(dump(only_file("learnings")), AllOf(HasSubstr("JSON path"), Not(HasSubstr("Alder"))));
}

TEST_F(Learning, NothingIsLearnedFromARefusal) {
  ask("Show each ssn", {run_sql("SELECT ssn FROM customers"), run_sql("SELECT name FROM customers"),
                        call("save_learning", R"({"title": "x", "description": "ssn is hidden"})"),
                        say("Names only.")});
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Learning, AVagueQuestionGetsOneBackAndTeachesNothing) {
  const Answer answer =
      ask("How are we doing?", {call("save_learning", R"({"title": "a", "description": "b"})"),
                                run_sql(right), say("Do you mean revenue or orders?")});
  EXPECT_EQ(answer.outcome, Outcome::needs_clarification);
  EXPECT_EQ(ask("Stuff", {say("That is vague. Which table do you mean?")}).outcome,
            Outcome::needs_clarification);
  EXPECT_THAT(shop.files("knowledge"), IsEmpty());
}

TEST_F(Learning, WhatTheModelSavesMustRunAndIsNeverVerified) {
  const auto save = [](const std::string& sql) {
    return call(
        "save_validated_query",
        dump(Json{
            {"name", "tiers"}, {"question", "Tiers?"}, {"query", sql}, {"tables_used", {"x"}}}));
  };
  ask("Tiers?",
      {save(wrong), run_sql(right), save(right),
       call("save_learning",
            R"({"title": "Tiers", "learning": "Lower case", "category": "data_quality"})"),
       say("Two.")});
  EXPECT_THAT(model.requests().at(1), HasSubstr("not saved: no such column: cust_tier"));
  EXPECT_EQ(only_file("learned")["name"], "tiers");
  EXPECT_EQ(only_file("learnings")["description"], "Lower case");
  EXPECT_EQ(engine->knowledge()->counts().queries, 0U);
}

TEST_F(Learning, AFollowUpIsSavedWithWhatItFollows) {
  const Answer first = ask("Who is in Porto?", {say("Do you mean customers?")});
  ask("Yes", {run_sql("SELECT name FROM customers WHERE city = 'Porto'"), say("Two.")},
      first.conversation);
  EXPECT_EQ(only_file("learned")["question"], "Who is in Porto? Follow-up: Yes");
}

TEST_F(Learning, CanBeTurnedOff) {
  restart("learn: no");
  EXPECT_EQ(ask("Tiers?", {run_sql(wrong), run_sql(right), say("Two.")}).outcome,
            Outcome::answered);
  EXPECT_THAT(last_request(), Not(HasSubstr("save_")));
  EXPECT_FALSE(std::filesystem::exists(shop / "knowledge"));
}

TEST_F(Learning, AFailedSaveDoesNotCostTheAnswer) {
  shop.write("knowledge/learned", "a file where the folder should be");
  EXPECT_EQ(ask("Tiers?", {run_sql(right), say("Two.")}).outcome, Outcome::answered);
  EXPECT_THAT(warnings, ::testing::Contains(HasSubstr("cannot learn")));
}

TEST_F(Learning, ACorrectionReplacesTheMistakeForGood) {
  ask("What tiers do customers have?",
      {run_sql(wrong), run_sql("SELECT city FROM customers"), say("Two.")});
  must(engine->teach("What tiers do customers have?", right));
  restart();
  EXPECT_THAT(prompt("Customer tiers"), AllOf(HasSubstr(right), Not(HasSubstr("SELECT city"))));
}

class Verified : public EngineTest {
 protected:
  void store(const std::string& file, const std::string& question, const std::string& sql) {
    shop.write("knowledge/queries/" + file, dump(Json{{"question", question}, {"sql", sql}}));
  }

  // Why the model was asked after all.
  std::string declined(const std::string& question, const std::string& conversation = {}) {
    const Answer answer = ask(question, {say("```sql\nSELECT 0\n```")}, conversation);
    EXPECT_EQ(answer.origin, Answer::Origin::model);
    return answer.notes.empty() ? "" : answer.notes.front();
  }
};

TEST_F(Verified, AnswersTheSameQuestionWithNoModel) {
  must(engine->teach("How many customers?", "SELECT count(*) FROM customers"));
  const Answer answer = ask("  how many  CUSTOMERS ");
  EXPECT_EQ(answer.origin, Answer::Origin::verified);
  EXPECT_EQ(only_cell(answer), Cell(3));
  EXPECT_THAT(model.requests(), IsEmpty());
  EXPECT_THAT(shop.files("knowledge"), SizeIs(1));
}

TEST_F(Verified, AnEditCountsFromTheNextQuestion) {
  store("a.json", "The number?", "SELECT 1");
  EXPECT_EQ(only_cell(ask("The number?")), Cell(1));
  store("a.json", "The number?", "SELECT 2");
  EXPECT_EQ(only_cell(ask("The number?")), Cell(2));
}

TEST_F(Verified, DeclinesOnAnyDoubtAndSaysWhy) {
  store("a.json", "Find a customer", "SELECT * FROM customers WHERE id = ?");
  store("b.json", "Orders last month", "SELECT * FROM orders WHERE ordered_at LIKE '2026-02%'");
  store("c.json", "The number?", "SELECT 1");
  store("d.json", "The number?", "SELECT 2");
  store("e.json", "Pay?", "SELECT amount FROM salaries");
  EXPECT_THAT(declined("Find a customer"), HasSubstr("parameters"));
  EXPECT_THAT(declined("Orders last month"), HasSubstr("relative"));
  EXPECT_THAT(declined("The number?"), HasSubstr("disagrees"));
  EXPECT_THAT(declined("Pay?"), HasSubstr("e.json"));
}

TEST_F(Verified, AQuestionThatLeansOnTheConversationGoesToTheModel) {
  store("a.json", "How many of them are in Porto?", "SELECT 2");
  store("b.json", "How many orders?", "SELECT 120");
  const std::string conversation = ask("How many orders?").conversation;
  EXPECT_THAT(declined("How many of them are in Porto?", conversation), HasSubstr("conversation"));
  EXPECT_EQ(ask("How many orders?", {}, conversation).origin, Answer::Origin::verified);
}

TEST_F(Verified, WithoutAConnectionItNeedsExactlyOneThatCanRunIt) {
  shop.run_sql("crm.sqlite", "CREATE TABLE customers (id); CREATE TABLE leads (id);");
  restart("  crm: {url: crm.sqlite}");
  store("a.json", "Leads?", "SELECT count(*) FROM leads");
  store("b.json", "Customers?", "SELECT count(*) FROM customers");
  EXPECT_EQ(ask("Leads?").connection, "crm");
  EXPECT_EQ(only_cell(engine->ask({"Customers?", "shop"})), Cell(3));
  model.add(call("run_sql", R"({"sql": "SELECT count(*) FROM customers", "connection": "crm"})"));
  const Answer answer = ask("Customers?", {say("None.")});
  EXPECT_THAT(answer.notes, ElementsAre(HasSubstr("more than one connection")));
  EXPECT_EQ(only_cell(answer), Cell(0));
}

TEST_F(Verified, TeachingReplacesWhatWasTaughtBeforeThereWasAConfiguration) {
  shop.write("knowledge/queries/old.json",
             R"({"connection": "default", "question": "Orders?", "sql": "SELECT 1"})");
  EXPECT_THAT(must(engine->teach("Orders?", "SELECT 2")).notes,
              ElementsAre(HasSubstr("queries/old.json")));
  EXPECT_EQ(only_cell(ask("Orders?")), Cell(2));
}

TEST_F(Verified, TeachingRejectsWhatDoesNotRunAndKeepsOneEntry) {
  EXPECT_THAT(error_of(engine->teach("Tiers?", "SELECT cust_tier FROM customers")).candidates,
              ElementsAre("customer_tier"));
  EXPECT_EQ(error_of(engine->teach("Pay?", "SELECT * FROM salaries")).code, Code::table_denied);
  EXPECT_EQ(error_of(engine->teach("Big?", "SELECT abs(-9223372036854775808)")).code,
            Code::query_failed);
  must(engine->teach("The number?", "SELECT 1"));
  must(engine->teach("the number", "SELECT 2"));
  EXPECT_THAT(shop.files("knowledge"), SizeIs(1));
  EXPECT_EQ(only_cell(ask("The number?")), Cell(2));
}

}  // namespace
}  // namespace sqlore::testing
