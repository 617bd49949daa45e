#include "reasoner/game.hpp"

#include <algorithm>

#include "reasoner/interpreter/evaluator.hpp"

namespace ruletick::reasoner {

Game::Game(std::shared_ptr<const gdl::Program> rules) : program(std::move(rules)) {
  Evaluator evaluator(*program);
  std::ranges::copy(evaluator.facts(gdl::keyword::role).cells(), std::back_inserter(roles));
  std::ranges::copy(evaluator.facts(gdl::keyword::init).cells(), std::back_inserter(start));
  std::ranges::sort(start);
}

}  // namespace ruletick::reasoner
