#include "ot/core/status.hpp"

namespace ot {

std::string_view to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::iteration_limit:
      return "iteration_limit";
    case Status::infeasible:
      return "infeasible";
    case Status::cancelled:
      return "cancelled";
  }
  return "unknown";
}

}  // namespace ot
