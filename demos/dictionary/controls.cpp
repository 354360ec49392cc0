#include "dictionary/controls.hpp"

#include "ot/io/image.hpp"

namespace ot::demo {

viewer::Description DictionaryControls::describe() {
  using viewer::Format;
  std::vector<std::string> extensions = io::image_extensions();
  extensions.insert(extensions.end(), {".npy", ".csv", ".tsv", ".txt", ".vec"});
  return {
      .usage = {.name = "ot-dictionary",
                .summary = "Learns a few atoms whose Wasserstein barycenters give back the inputs.",
                .inputs = "INPUT ...",
                .inputs_help = "Pictures of one size or a folder of them, an array with an input "
                               "in each row, or texts "
                               "with --vectors. With none, a sample.",
                .output_help = "Write a folder of atoms, weights and reconstructions, or only "
                               "its dictionary .json. Opens no window.",
                .example = "ot-dictionary heartbeat/ --atoms 4 --checkpoint run.json -o learned/"},
      .title = "Dictionary",
      .tagline = "Finds a few atoms that, moved towards each other, give back every input.",
      .inputs_title = "Inputs",
      .input_extensions = extensions,
      .formats = {{"", "With no extension: a folder of atoms, weights and reconstructions.",
                   Format::Kind::data},
                  {".json", "Only the dictionary, to resume or to code on.", Format::Kind::data}},
      .uses_device = true,
  };
}

void DictionaryControls::declare(program::Parameters& table, const SnapshotPointer& now) {
  const auto is_new = [this] {
    return settings.learns && settings.from.empty() && settings.checkpoint.empty();
  };
  const auto has_words = [&now] { return now && now->state.places.are_words(); };
  table.section("Learning");
  table
      .toggle("--learn", "Learn", settings.learns,
              "Off keeps the atoms as they are and finds only the weights, to stop early or to "
              "code new inputs.")
      .computed();
  table
      .number("--tolerance", "Tolerance", settings.tolerance, 0, 1,
              "It stops once ten steps lower the loss by less than this share.")
      .expert()
      .computed();
  table.number("--max-steps", "", settings.max_steps, 0, 1e7, "Give up after this many.");
  table.file("--from", settings.from,
             "A saved dictionary to start from. It sets the atoms, loss, blur and reach.");
  table.file("--checkpoint", settings.checkpoint,
             "A .json that is saved every few seconds. If it is there, the run goes on from it.");
  table.section("Model");
  table.number("--atoms", "Atoms", settings.atoms, 1, 32, "How many there are.")
      .logarithmic()
      .computed()
      .when(is_new);
  table
      .choice("--loss", "Loss", settings.model.loss, loss_options(),
              "How a reconstruction is compared with its input.")
      .computed()
      .when(is_new);
  table
      .number("--blur", "Blur", settings.model.blur, 0.1, 20,
              "Less is sharper and slower. By default 0.7 cells, 0.4 if a short reach is chosen, "
              "or 0.25 of the gap between words.")
      .logarithmic()
      .computed()
      .when(is_new);
  table
      .number("--reach", "Reach", settings.model.reach, 0.5, 1000,
              "Makes transport unbalanced: mass fades rather than travel further than about "
              "this. By default the better of 2.5 and no limit.")
      .logarithmic()
      .computed()
      .when([=, this] { return is_new() && !settings.balanced; });
  table
      .toggle("--balanced", "Balanced", settings.balanced,
              "All mass travels, however far, whatever the reach.")
      .computed()
      .when(is_new);
  table.section("Reading");
  CorpusOptions& corpus = settings.corpus;
  table.toggle("--invert", "Dark is mass", corpus.invert, "As in a drawing on white.")
      .computed()
      .when([has_words] { return !has_words(); });
  table.size("--tile", corpus.tile, 1, 8192,
             "Of each input: the tiles of one picture, or the rows of a table as pictures.");
  table.toggle("--labelled", "", corpus.labelled,
               "A table's last column is a label, to leave out.");
  table.file(
      "--vectors", corpus.vectors,
      "Word vectors, as GloVe or word2vec text. An input named glove... or ....vec serves too.");
  table
      .number("--words", "Words", corpus.words, 2, 2000,
              "How many of the texts' commonest words count.")
      .logarithmic()
      .computed()
      .when(has_words);
  table.number("--letters", "Letters", corpus.letters, 1, 20, "Shorter words are left out.")
      .computed()
      .when(has_words);
}

}  // namespace ot::demo
