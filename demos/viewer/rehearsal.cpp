#include "viewer/rehearsal.hpp"

#include <algorithm>
#include <cstdio>

namespace ot::viewer {
namespace {

void announce(const char* event) {
  glFinish();
  std::puts(event);
  std::fflush(stdout);
}

}  // namespace

Rehearsal::Rehearsal(Session& session, Scale scale, const std::vector<std::string>& move)
    : Interface(session, scale), session_(session), value_(move.back()) {
  const auto& all = session.command.parameters.all();
  const auto found = std::ranges::find(all, "--" + move[0], &program::Parameter::long_flag);
  if (move.size() != 2 || found == all.end())
    throw InputError("--rehearse takes an option's name and a value, as \"blur 2\"");
  control_ = &*found;
}

bool Rehearsal::advance() {
  const bool changed = Interface::advance();
  if (session_.message.is_error) throw InputError(session_.message.text);
  if (stage_ == Stage::moved && session_.revision() > revision_) {
    announce("moved");
    stage_ = Stage::settling;
  }
  if (stage_ == Stage::settling && !session_.activity()) {
    announce("settled");
    close();
  }
  if (stage_ == Stage::empty && session_.has_result()) {
    announce("picture");
    stage_ = Stage::computing;
  }
  if (stage_ == Stage::computing && !session_.activity()) {
    announce("finished");
    stage_ = Stage::moved;
    control_->assign(value_);
    session_.changed(control_->needs_compute);
    revision_ = session_.revision() - (control_->needs_compute ? 0 : 1);
    return true;
  }
  return changed;
}

}  // namespace ot::viewer
