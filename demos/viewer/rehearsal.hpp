#pragma once

#include "viewer/interface.hpp"

namespace ot::viewer {

/// A window that works one control by itself, for whoever times it. It prints a line as each of
/// these is on the screen: "picture" (the first) and "finished", and after the control has moved,
/// "moved" and "settled". Then it closes. An error ends it with an exception.
class Rehearsal final : public Interface {
 public:
  /// `move` is a parameter's flag and its new value. Throws InputError if there is no such flag.
  Rehearsal(Session& session, Scale scale, const std::vector<std::string>& move);

  bool advance() override;

 private:
  enum class Stage { empty, computing, moved, settling };

  Session& session_;
  const program::Parameter* control_ = nullptr;
  std::string value_;
  Stage stage_ = Stage::empty;
  std::uint64_t revision_ = 0;
};

}  // namespace ot::viewer
