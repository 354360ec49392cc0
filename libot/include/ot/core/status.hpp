#pragma once

#include <string_view>

namespace ot {

/// How a computation ended. Only `converged` promises the documented accuracy.
enum class Status { converged, iteration_limit, infeasible, cancelled };

/// The enumerator's name, as the programs print it.
std::string_view to_string(Status status);

}  // namespace ot
