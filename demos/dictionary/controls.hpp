#pragma once

#include "dictionary/trainer.hpp"
#include "viewer/demo.hpp"

namespace ot::demo {

using SnapshotPointer = std::shared_ptr<const Snapshot>;

/// What the user can give and set.
struct DictionaryControls {
  static viewer::Description describe();
  /// `now` is the result that is shown, if any. It decides which widgets are.
  void declare(program::Parameters& table, const SnapshotPointer& now);

  TrainingSettings settings;
};

}  // namespace ot::demo
