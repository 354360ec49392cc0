#pragma once

// What a demo gives the viewer: its parameters, its computation and its drawing.

#include <algorithm>
#include <glm/glm.hpp>
#include <memory>
#include <optional>

#include "ot/core/image.hpp"
#include "ot/entropic/device.hpp"
#include "program/command.hpp"
#include "viewer/worker.hpp"

namespace ot::viewer {

struct Format {
  enum class Kind {
    data,     ///< `Demo::save` writes it, without OpenGL.
    picture,  ///< One `Demo::draw`.
    video,    ///< A `Demo::draw` for each frame of the timeline.
  };
  std::string extension;    ///< Empty for a folder.
  std::string description;  ///< Empty to leave it out of the Export dialog.
  Kind kind;
  bool counts = false;  ///< `Demo::save` takes a numbered name too, and writes a sequence.
};

struct Description {
  program::Usage usage;
  std::string title;
  std::string tagline;
  std::string inputs_title;                   ///< Heads the list of files. Empty if it takes none.
  std::vector<std::string> input_extensions;  ///< What the Open dialog lists.
  std::vector<Format> formats;
  /// A folder as the first input stays one input. Any other stands for the files in it.
  bool first_input_is_batch = false;
  bool equal_weights = false;  ///< Without manual weights they are equal, and not searched for.
  /// Its inputs are clips, so a folder or a numbered name stays one input. Its outputs may be
  /// numbered.
  bool takes_clips = false;
  bool uses_device = false;  ///< It takes --device, and solves on `Request::device`.
};

struct Request {
  program::Paths inputs;  ///< None asks for the sample.
  std::uint32_t seed = 0;
  bool wants_preview = false;  ///< Someone is watching: publish a coarse result first.
  bool wants_views = true;     ///< If not, only `report` and `save` will be called.
  /// Any thread may call this to have `Demo::refresh` called soon.
  std::function<void()> wake;
  Device device;
  /// Without a window: no preview will do, and the result goes to `output`, if that is not empty. A
  /// demo that streams may write it in its job, and then `Demo::save` has nothing left to do.
  bool wants_whole = false;
  std::filesystem::path output;
  bool wants_report = false;  ///< `Demo::report` will be printed.
};

/// Words over a view. They are not in exported pictures.
struct Caption {
  glm::vec2 place;  ///< In the view's space.
  glm::vec2 pivot;  ///< The part of the text that is there: (0, 0) is its top left, (1, 1) its end.
  std::string text;
  glm::vec3 colour{0.6F, 0.62F, 0.68F};
};

/// One labelled picture on the canvas. Flat views share one pan and zoom, solid ones one orbit.
struct View {
  std::string label;
  std::string note;  ///< Quieter, after the label.
  bool solid = false;
  /// The box to fit, about `centre`. In a flat view y points down; in a solid one, up.
  glm::vec3 size{1};
  glm::vec3 centre{0};
  /// If set, a line between "Before" and "After" that the user can drag, from 0 to 1 across the
  /// view.
  double* wipe = nullptr;
  /// The canvas is split into bands, from the top. The first view of each sets its relative height.
  /// A view in band −1 is only exported.
  int band = 0;
  float height = 1;
  bool timeless = false;   ///< It looks the same at every time.
  bool fills = false;      ///< A flat view that takes all its room, as a solid one does.
  bool has_edges = false;  ///< A flat view of polygons, which is antialiased as a solid one is.
  int edition = 0;         ///< When it changes, the view is drawn again.
  /// If set, a knob that the user can drag across the screen. `Demo::drag` hears of it.
  std::optional<glm::vec3> handle;
  bool paintable = false;  ///< A flat view on which a drag goes to `Demo::paint`.
  std::vector<Caption> captions;

  [[nodiscard]] bool multisampled() const { return solid || has_edges; }
};

/// Where to draw. The framebuffer is bound, cleared to transparent and blends premultiplied colour.
/// Shaders write sRGB-encoded values.
struct Frame {
  glm::ivec2 pixels{0};
  glm::mat4 view{1};
  glm::mat4 projection{1};
  /// Time is moving and full frames are slow, so speed counts. A full one follows when it rests.
  bool draft = false;
  /// It is for the window, so it may lag, until its view's `edition` changes. Any other is exact.
  bool live = false;
};

/// A number for each frame of a clip.
struct Curve {
  std::string name;
  glm::vec3 colour;
  std::span<const float> values;  ///< It may end early.
  std::vector<int> dots;          ///< Frames that are marked on it.
};

/// Makes a timeline a clip's, whose time is the number of a frame.
struct Film {
  double fps = 25;
  std::int64_t first = 0;  ///< What the frame at time 0 is called.
  std::vector<int> cuts;
  std::string plotted;  ///< The title of the plot over the slider. Empty for no plot.
  std::string note;     ///< Quieter, at the plot's other end.
  std::vector<Curve> curves;
  std::vector<int> notches;  ///< Frames that the user has worked on.
};

/// A demo's own time, which the viewer's slider and playback set.
struct Timeline {
  double* time = nullptr;
  int steps = 1;            ///< Time runs from 0 to this, and pauses on each whole number.
  bool closed = false;      ///< The end is the start. Otherwise playback goes there and back.
  double margin = 0;        ///< The user may go this far past both ends.
  bool overridden = false;  ///< Something else sets what is shown, until the time is moved.
  std::optional<Film> film;

  [[nodiscard]] double clamped(double value) const {
    return std::clamp(value, -margin, steps + margin);
  }
};

/// An input as the panel lists it.
struct Card {
  std::string name;
  std::shared_ptr<const Image> thumbnail;
  std::optional<double> weight;  ///< Its share in the result, shown on a slider.
};

/// Every function runs on the main thread. Only `draw` may use OpenGL.
class Demo {
 public:
  virtual ~Demo() = default;

  [[nodiscard]] virtual Description describe() const = 0;
  virtual void declare(program::Parameters& table) = 0;

  /// The work for the current parameters. It runs on another thread, so it takes copies of them,
  /// and hands its results over with `JobContext::publish`. Two jobs never run at once.
  virtual Job compute(const Request& request) = 0;

  /// Throws InputError, before any work, if only the demo can tell that `file` is a bad output.
  virtual void check_output(const program::Paths& /*inputs*/,
                            const std::filesystem::path& /*file*/) const {}

  // The rest is called only once a result is published.

  [[nodiscard]] virtual std::vector<View> views() const = 0;
  virtual void draw(int view, const Frame& frame) = 0;

  /// Takes in work that `draw` left to another thread.
  virtual void refresh() {}

  /// The user has moved a view's handle. Returns whether the computation must start again.
  virtual bool drag(int /*view*/, glm::vec3 /*handle*/) { return false; }

  /// The user has drawn a line, which may have no length. Returns as `drag` does.
  virtual bool paint(int /*view*/, glm::vec2 /*from*/, glm::vec2 /*to*/) { return false; }

  /// For Ctrl+Z and the panel's button. The computation starts again after `undo`.
  [[nodiscard]] virtual bool can_undo() const { return false; }
  virtual void undo() {}

  /// What quitting now would lose, as a sentence for the user. Empty if nothing.
  [[nodiscard]] virtual std::string unsaved_work() const { return {}; }

  /// One for each input of the result, in order.
  [[nodiscard]] virtual std::vector<Card> cards() const { return {}; }
  /// Where the sliders of the cards that have weights put them. Empty while they are automatic.
  virtual std::vector<double>* manual_weights() { return nullptr; }
  /// The fields of --json, beyond `status` and `seconds`.
  virtual void report(program::Json& /*fields*/) const {}

  /// A demo with a time has one from the start, of no steps until there is a result.
  virtual std::optional<Timeline> timeline() { return {}; }

  /// The time is about to be moved, by the user or for a video.
  virtual void follow_time() {}

  /// What an exported picture or video shows.
  [[nodiscard]] virtual int exported_view() const { return 0; }
  /// The size of an exported picture or video. Its view is fitted to the frame.
  [[nodiscard]] virtual glm::ivec2 export_size(const Format& /*format*/) const {
    return {1280, 960};
  }
  /// The work that writes a `data` format. It runs on another thread, so it takes what it needs.
  [[nodiscard]] virtual std::function<void(const Progress&)> save(
      const std::filesystem::path& /*file*/) const {
    return {};
  }
};

/// The whole of a demo's `main`.
int run(std::unique_ptr<Demo> demo, int argc, char** argv);

/// Where this program is, and so the other demos.
std::filesystem::path programs_folder();

/// A real sample that the set-up unpacked, as listed in assets/samples.txt, if it is there.
std::optional<std::filesystem::path> find_sample(std::string_view name);

}  // namespace ot::viewer
