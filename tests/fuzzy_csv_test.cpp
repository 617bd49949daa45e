#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sims/fuzzy/csv_evaluation.hpp"
#include "support/controllers.hpp"

namespace ruletick::testing {
namespace {

using ::testing::HasSubstr;

/// What is printed, with the messages after it.
std::string evaluated(const std::string& rows, std::optional<char> decimal_mark = {},
                      std::optional<double> given = {}) {
  sims::Controller controller = controller_from(R"(
    (input a -5000 5000 (term some (ramp 5000 4000))) (input big_b 0 100)
    (output y 0 1 (term sum (value (+ a big_b)))) (<= (is y sum) (is a some)))");
  std::istringstream in(rows);
  std::ostringstream out;
  std::string messages;
  try {
    sims::evaluate_csv(controller,
                       {"rows.csv",
                        {{}, given},
                        decimal_mark,
                        [&](const auto& warning) { messages += gdl::render(warning); }},
                       in, out);
  } catch (const gdl::InputError& error) {
    messages += error.what();
  }
  return out.str() + messages;
}

TEST(ControllerCsv, ReadsWhatSpreadsheetsSave) {
  for (const char* rows :
       {"a,big_b\n1.5,2\n-1200,0.25\n", "a,big_b\n1.5,2\n-1200,0.25",
        "\xEF\xBB\xBF\"a\",big_b\r\n1.5,2\r\n-1200,0.25\r\n", "a;big_b;\n1,5;2;\n-1200;0,25;\n",
        "a,big_b\r1.5,2\r-1200,0.25\r", "a;big_b\n1,5;2\n-1200;0,25\n", "a;big_b\n1,5;2\n-1.200;0,25\n",
        "a;big_b\n1.5;2\n-1200;0.25\n", "a\tbig_b\n1,5\t2\n-1 200\t0,25\n",
        "sep=;\na;big_b\n1,5;2\n\u22121200;0,25\n",
        "A 5\" table, of \"sums\",\n\na,big_b\n,\n1.5,2\n\n-1200,0.25\n , \n",
        "a,big_b\n\"1,5\",+2\n-1200,\"0,25\"\n", " a , big_b \n 1.5\u00A0, \"2\" ,,\n\"-1,200\",2.5E-1\n"})
    EXPECT_EQ(evaluated(rows), "a,big_b,y\n1.5,2,3.5\n-1200,0.25,-1199.75\n") << rows;
  EXPECT_EQ(evaluated("Big B,note,A\n2,\"two\nlines\",1\n"), "Big B,note,A,y\n2,\"two\nlines\",1,3\n");
  EXPECT_EQ(evaluated("a\n0,5\n", {}, 2), "a,y\n0.5,2.5\n");
}

TEST(ControllerCsv, OtherColumnsKeepTheirNumbers) {
  EXPECT_EQ(evaluated("a;big_b;cost\n1,5;2;-3,50\n1;2;1.234,5\n1;2;1,2,3\n1;2;-1,5+2\n"),
            "a,big_b,cost,y\n1.5,2,-3.50,3.5\n1,2,1234.5,3\n1,2,\"1,2,3\",3\n1,2,\"'-1,5+2\",3\n");
  EXPECT_EQ(evaluated("a;big_b;cost\n1;2;1,200\n"), "a,big_b,cost,y\n1,2,\"1,200\",3\n");
  EXPECT_EQ(evaluated("a,big_b,cost\n1,2,-1.5E+07\n"), "a,big_b,cost,y\n1,2,-1.5E+07,3\n");
}

TEST(ControllerCsv, ANameThatFitsTwoInputsIsNeither) {
  const sims::Controller controller = controller_from("(input e- 0 1) (input e+ 0 1) (output y 0 1)");
  EXPECT_EQ(controller.find_input("E+"), 1);
  EXPECT_EQ(controller.find_input("e"), std::nullopt);
}

TEST(ControllerCsv, AsksWhereANumberIsAmbiguous) {
  EXPECT_THAT(evaluated("a,big_b\n\"1,200\",2\n"),
              HasSubstr("row 2: `a` is \"1,200\", which may be 1.2 or 1200"));
  EXPECT_THAT(evaluated("a;big_b\n1.200;2\n"), HasSubstr("may be 1.2 or 1200"));
  EXPECT_EQ(evaluated("a;big_b\n1.200;2\n", '.'), "a,big_b,y\n1.200,2,3.2\n");
  EXPECT_EQ(evaluated("a;big_b\n1.200;2\n", ','), "a,big_b,y\n1200,2,1202\n");
}

TEST(ControllerCsv, NamesWhatIsWrongWithItsRow) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"a,big_b\n1,2\n\n3,\n", "1,2,3\nrows.csv:4:3: error: row 4: `big_b` is missing"},
      {"a,big_b\n1\n", "row 2: `big_b` is missing"},
      {"a,big_b\n1,100.5\n", "row 2: `big_b` is 100.5, outside its range of 0 to 100"},
      {"a,big_b\nnan,1\n", "row 2: `a` is \"nan\", which is not a number"},
      {"a,big_b\n1,50%\n", "not a number"},
      {"a,big_b\n1.2.3,1\n", "not a number"},
      {"a,big_b\n1,5,2\n", "row 2 has more cells than the header's 2"},
      {"a,c\n1,2\n", "no column for the input `big_b`"},
      {"1,2\n", "no column for the input `a`"},
      {"a,big_b,A\n1,2,3\n", "`a` has two columns"},
      {"\n\n", "no header row"},
      {"a,big_b,note\n1,2,\"open\n3,4,\n", "row 2: this quote is never closed"},
      {"a,big_b\n" + std::string(2 << 20, '1'), "row 2 passes the limit of 1 MiB"},
      {std::string("\xFF\xFE"
                   "a\0,\0",
                   6),
       "UTF-16"},
      {"a,big_b\n5000,1\n", "5000,1,\nrows.csv:2:1: warning: row 2: `y` has no value: no rule fires"}};
  for (const auto& [rows, message] : cases) EXPECT_THAT(evaluated(rows), HasSubstr(message));
}

TEST(ControllerCsv, CopiedTextCannotBecomeAFormula) {
  EXPECT_EQ(
      evaluated("a,big_b,=x\n1,1,=1+1\n1,1,\" @a\"\n1,1,-2+3\n1,1,-2.5\n1,1,\"+\"\"q\"\"\"\n1,1,b;=1\n"),
      "a,big_b,'=x,y\n1,1,'=1+1,2\n1,1,'@a,2\n1,1,'-2+3,2\n1,1,-2.5,2\n1,1,\"'+\"\"q\"\"\",2\n1,1,\"b;=1\","
      "2\n");
}

TEST(ControllerCsv, RowsCrossBuffersAndBatches) {
  std::string rows = "note,a,big_b\r\n";
  std::string expected = "note,a,big_b,y\n";
  for (int i = 0; i < 40'000; ++i) {
    rows += fmt::format("\"{0}\"\",\r\n\",{1},1\r\n", i, i % 3000);
    expected += fmt::format("\"{0}\"\",\r\n\",{1},1,{2}\n", i, i % 3000, (i % 3000) + 1);
  }
  EXPECT_TRUE(evaluated(rows) == expected);
  EXPECT_THAT(evaluated(rows + "x,,1").substr(expected.size()),
              HasSubstr("rows.csv:80002:3: error: row 40002"));
}

}  // namespace
}  // namespace ruletick::testing
