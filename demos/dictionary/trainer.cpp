#include "dictionary/trainer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dictionary/figures.hpp"
#include "ot/io/array.hpp"
#include "ot/io/image.hpp"
#include "ot/io/output.hpp"

namespace ot::demo {
namespace {

constexpr double checkpoint_seconds = 5;
constexpr int trial_steps = 5;
constexpr double short_reach = 2.5;

std::vector<Baseline> baselines_of(const Matrix& inputs, int atoms) {
  std::vector<Baseline> all{{"pca", "PCA", pca(inputs, atoms)},
                            {"nmf", "NMF", nmf(inputs, atoms)},
                            {"k_svd", "K-SVD", k_svd(inputs, atoms)}};
  for (Baseline& baseline : all)
    baseline.psnr = psnr(inputs, baseline.model.weights * baseline.model.atoms);
  return all;
}

Array array_of(const Matrix& rows, std::vector<std::size_t> shape) {
  shape.insert(shape.begin(), rows.rows());
  return {shape, {rows.data(), rows.data() + rows.size()}};
}

/// Goes on from `now`, and keeps it up to date.
Status learn(Snapshot& now, const TrainingSettings& settings, const Progress& progress,
             const Trainer::Publish& publish) {
  State& state = now.state;
  // The first step evaluates the last one's dictionary again.
  std::vector<double> earlier = state.losses;
  if (!earlier.empty()) earlier.pop_back();
  DictionaryLearner learner(state.places.support(state.model.blur, settings.device),
                            now.corpus->inputs,
                            {settings.atoms, state.model.loss, state.rho(), state.dictionary,
                             settings.learns || state.dictionary.atoms.size() == 0,
                             settings.tolerance, settings.max_steps});
  const auto store = [&] {
    if (!settings.checkpoint.empty() && !learner.losses().empty())
      io::write_file(settings.checkpoint, encode_state(state));
  };
  std::optional<program::Stopwatch> stored;
  const Status status = learner.run(progress, [&] {
    state.dictionary = learner.dictionary();
    state.losses = earlier;
    state.losses.insert(state.losses.end(), learner.losses().begin(), learner.losses().end());
    now.reconstructions = learner.reconstructions();
    now.psnr = psnr(now.corpus->inputs, now.reconstructions);
    if (settings.watched) publish(std::make_shared<Snapshot>(now));
    if (stored && stored->seconds() < checkpoint_seconds) return;
    store();
    stored.emplace();
  });
  store();
  if (publish && !learner.losses().empty()) publish(std::make_shared<Snapshot>(now));
  return status;
}

}  // namespace

void Trainer::start_afresh(const TrainingSettings& settings, viewer::JobContext& context) {
  last_.reset();
  const bool resumes = !settings.checkpoint.empty() && std::filesystem::exists(settings.checkpoint);
  const std::filesystem::path saved = resumes ? settings.checkpoint : settings.from;
  State state = saved.empty() ? State{.model = settings.model} : read_state(saved);
  const auto corpus = std::make_shared<Corpus>(read_corpus(settings.corpus, state.places, context));
  if (context.progress.cancelled()) return;
  if (!saved.empty() && corpus->places.shape != state.places.shape) {
    throw InputError(fmt::format("{}: its atoms have the shape {}, but the inputs have {}",
                                 saved.string(), fmt::join(state.places.shape, "×"),
                                 fmt::join(corpus->places.shape, "×")));
  }
  if (state.fingerprint != corpus->fingerprint) {
    if (resumes)
      throw InputError(
          saved.string() +
          ": this checkpoint is of other inputs; give it to --from, and name a new one");
    state.dictionary.weights = {};
    state.losses.clear();
  }
  state.places = corpus->places;
  state.names = corpus->names;
  state.fingerprint = corpus->fingerprint;
  if (settings.balanced && saved.empty()) state.model.reach = 0;
  if (state.model.blur == 0) state.model.blur = state.places.are_words() ? 0.25 : 0.7;
  const int atoms =
      saved.empty() ? settings.atoms : static_cast<int>(state.dictionary.atoms.rows());
  if (const double bytes =
          DictionaryLearner::memory(corpus->inputs.rows(), corpus->inputs.cols(), atoms);
      bytes > program::memory_limit()) {
    throw InputError(fmt::format(
        "{} inputs of {} cells with {} atoms need {:.0f} GB, which is past the {:.0f} GB here",
        corpus->inputs.rows(), corpus->inputs.cols(), atoms, bytes / 1e9,
        program::memory_limit() / 1e9));
  }
  context.progress.report(0, "Fitting the linear models");
  now_ = {corpus, std::make_shared<std::vector<Baseline>>(baselines_of(corpus->inputs, atoms)),
          std::move(state)};
  last_ = settings;
}

Status Trainer::run(const TrainingSettings& settings, viewer::JobContext& context,
                    const Publish& publish) {
  if (!settings.learns && settings.from.empty() && !std::filesystem::exists(settings.checkpoint) &&
      !settings.watched)
    throw InputError("--no-learn needs a dictionary to code on (--from)");
  if (!settings.checkpoint.empty()) io::check_output(settings.checkpoint, settings.corpus.files);
  if (!last_ || last_->corpus != settings.corpus || last_->model != settings.model ||
      last_->atoms != settings.atoms || last_->balanced != settings.balanced)
    start_afresh(settings, context);
  if (context.progress.cancelled()) return Status::cancelled;

  if (now_.state.dictionary.atoms.size() == 0 && !settings.balanced &&
      now_.state.model.reach == 0) {
    // Where brightness changes in place, balanced transport must fetch it from afar, and blends of
    // atoms fit so badly that each input keeps to one. A few steps each way tell which suits.
    TrainingSettings brief = settings;
    brief.checkpoint.clear();
    brief.learns = true;
    brief.max_steps = std::min(settings.max_steps, trial_steps);
    std::array<Snapshot, 2> trials{now_, now_};
    trials[1].state.model.reach = short_reach;
    // Short transport is as quick with less blur.
    if (settings.model.blur == 0) trials[1].state.model.blur = std::min(now_.state.model.blur, 0.4);
    for (Snapshot& trial : trials) {
      const Status status =
          learn(trial, brief, context.progress.part(0, 0), settings.watched ? publish : Publish());
      if (status == Status::cancelled || trial.state.losses.empty()) return status;
    }
    now_ = trials[trials[1].state.losses.back() < trials[0].state.losses.back() ? 1 : 0];
    TrainingSettings rest = settings;
    rest.max_steps -= brief.max_steps;
    return learn(now_, rest, context.progress, publish);
  }
  return learn(now_, settings, context.progress, publish);
}

void write_folder(const std::filesystem::path& folder, const Snapshot& snapshot,
                  const program::Paths& inputs) {
  const State& state = snapshot.state;
  const auto& [atoms, weights] = state.dictionary;
  io::NewFolders folders;
  folders.create(folder);
  std::deque<io::OutputFile> files;
  const auto add = [&](const char* name) -> io::OutputFile& {
    io::check_output(folder / name, inputs);
    return files.emplace_back(folder / name);
  };
  io::write_array(add("atoms.npy"), ".npy", array_of(atoms, state.places.shape));
  io::write_array(add("weights.npy"), ".npy",
                  array_of(weights, {static_cast<std::size_t>(atoms.rows())}));
  io::write_array(add("reconstructions.npy"), ".npy",
                  array_of(snapshot.reconstructions, state.places.shape));
  const double peak = snapshot.corpus->inputs.maxCoeff();
  if (state.places.are_words()) {
    std::string text;
    for (Index s = 0; s < atoms.rows(); ++s)
      text +=
          fmt::format("{}\n", fmt::join(leading_words(*snapshot.corpus, atoms.row(s), 20), " "));
    add("words.txt").write(text);
  } else if (state.places.shape.size() > 1) {
    add("atoms.png").write(io::encode_image(sheet_of(state.places, atoms, peak), ".png"));
    add("reconstructions.png")
        .write(io::encode_image(sheet_of(state.places, snapshot.reconstructions, peak), ".png"));
  }
  add("dictionary.json").write(encode_state(state));
  for (io::OutputFile& file : files) file.commit();
}

}  // namespace ot::demo
