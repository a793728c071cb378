// `move_and_slide` beside Jolt's `CharacterVirtual`, on each kind of level, and in crowds.
#include <algorithm>

#include "single_calls.hpp"
#include "support/furniture.hpp"
#include "tour.hpp"

namespace bench {
namespace {

constexpr std::size_t unit_count = 200;
constexpr std::size_t tour_frames = 240;

struct Venue {
  const NamedLevel& level;
  footing::Surface surface = footing::build_surface(level.triangles).value();
  Tour tour{level, surface, unit_count, tour_frames};

  [[nodiscard]] double calls() const {
    return static_cast<double>(tour.starts.size() * tour.frames);
  }
};

/// Plays the tour. `move(party)` makes one frame's moves.
template <std::invocable<Party&> Move>
Party play(const Tour& tour, Move move) {
  Party party(tour.starts);
  for (std::size_t frame = 0; frame < tour.frames; ++frame) {
    party.aim(tour.motions(frame));
    move(party);
  }
  return party;
}

template <class Level>
auto singly(const Level& level) {
  return [&level](Party& party) {
    for (std::size_t i = 0; i < party.movers.size(); ++i)
      party.movers[i] = move_and_slide(level, person, party.movers[i], party.motions[i]);
  };
}

/// How a tour went, from where the units were after each frame.
struct Judge {
  const Venue& venue;
  std::vector<glm::vec3> feet = venue.tour.starts;
  std::size_t frame = 0;
  double progress = 0;   ///< The share of their wishes that they got, along the heading.
  double crossings = 0;  ///< How often the middle of a body went through a triangle.

  template <class Places>
  void see(const Places& now) {
    const std::span<const glm::vec3> motions = venue.tour.motions(frame++);
    for (std::size_t i = 0; i < feet.size(); ++i) {
      const glm::vec3 way = now[i] - feet[i];
      progress += glm::dot(way, motions[i]) / (Tour::pace * Tour::pace) / venue.calls();
      const glm::vec3 middle = feet[i] + glm::vec3(0, person.height / 2, 0);
      crossings += raycast_any(venue.surface, footing::Ray{middle, way, 1}) ? 1 : 0;
      feet[i] = now[i];
    }
  }
};

void beside_jolt(Table& table, const Venue& venue) {
  const Tour& tour = venue.tour;
  const JoltMesh mesh(venue.level.triangles);
  std::array<JoltCharacters, 2> jolts{{{mesh, jolt_person, look_aheads[0], tour.starts},
                                       {mesh, jolt_person, look_aheads[1], tour.starts}}};
  std::vector<glm::vec3> feet = tour.starts;
  const auto play_jolt = [&](JoltCharacters& jolt, Judge* judge) {
    jolt.place(tour.starts);
    for (std::size_t frame = 0; frame < tour.frames; ++frame) {
      jolt.update(tour.motions(frame), feet);
      if (judge != nullptr) judge->see(feet);
    }
  };
  std::array<std::vector<footing::Mover>, 2> ends;
  const auto batch = [&](Party& party) {
    move_and_slide(venue.surface, person, party.movers, party.motions);
  };
  const auto times =
      race({[&] { ends[0] = play(tour, singly(venue.surface)).movers; },
            [&] { ends[1] = play(tour, batch).movers; }, [&] { play_jolt(jolts[0], nullptr); },
            [&] { play_jolt(jolts[1], nullptr); }},
           5);
  const std::size_t quicker = times[2] < times[3] ? 0 : 1;
  Judge ours{venue};
  Judge theirs{venue};
  play(tour, [&](Party& party) {
    batch(party);
    ours.see(footing::view(party.movers, &footing::Mover::feet));
  });
  play_jolt(jolts[quicker], &theirs);
  require(ends[0] == ends[1] && ours.crossings == 0, "movers on " + venue.level.name);
  const double to_ns = 1e9 / venue.calls();
  const double jolt = times[2 + quicker];
  table.row(venue.level.name,
            {times[0] * to_ns, times[1] * to_ns, jolt * to_ns, jolt / times[0], jolt / times[1],
             ours.progress / theirs.progress, ours.crossings, theirs.crossings});
}

void add_forms(Table& table, const Venue& venue) {
  std::vector<footing::Mover> movers;
  std::vector<glm::vec3> motions;
  play(venue.tour, [&](Party& party) {
    // Units that have fallen off the level meet nothing, and on a small one they are the most.
    for (std::size_t i = 0; i < party.movers.size(); ++i) {
      if (party.movers[i].feet.y < venue.surface.bounds().min.y - person.step_up) continue;
      movers.push_back(party.movers[i]);
      motions.push_back(party.motions[i]);
    }
    singly(venue.surface)(party);
  });
  const std::vector<double> each = time_each(movers.size(), [&](std::size_t i) {
    return move_and_slide(venue.surface, person, movers[i], motions[i]).on_ground;
  });
  footing::World world;
  world.add(venue.surface).value();
  std::vector<footing::CrowdSlot> scratch(unit_count);
  const auto apart = [&](Party& party) {
    move_and_slide(venue.surface, person, party.movers, party.motions,
                   make_crowd_grid(person, party.movers, scratch));
  };
  const auto times =
      race({[&] { play(venue.tour, singly(world)); }, [&] { play(venue.tour, apart); }}, 5);
  const double slowest = std::ranges::max(each);
  table.row(venue.level.name, {median_of(each), slowest, slowest / median_of(each),
                               times[0] * 1e6 / venue.calls(), times[1] * 1e6 / venue.calls()});
}

/// On a plain, with a square metre for each unit, so that all jostle.
void crowds() {
  Table table("A dense crowd that keeps apart", "Units", {{"A unit, ns", 0}});
  const std::vector<footing::Triangle> plain{
      {{-1e3F, 0, -1e3F}, {-1e3F, 0, 3e3F}, {3e3F, 0, -1e3F}}};
  const footing::Surface surface = footing::build_surface(plain).value();
  for (const int side : {10, 32, 100, 316}) {
    support::Random random(43);
    std::vector<glm::vec3> starts;
    std::vector<glm::vec3> ways;
    for (int i = 0; i < side * side; ++i) {
      starts.emplace_back(i % side, 0, i / side);
      ways.push_back(glm::normalize(random.point(1) * glm::vec3(1, 0, 1)) * Tour::pace);
    }
    std::vector<footing::CrowdSlot> scratch(starts.size());
    constexpr int frames = 20;
    const auto jostle = [&] {
      Party party(starts);
      for (int frame = 0; frame < frames; ++frame) {
        party.aim(ways);
        move_and_slide(surface, person, party.movers, party.motions,
                       make_crowd_grid(person, party.movers, scratch));
      }
    };
    table.row(std::to_string(starts.size()), {race({jostle}, 3)[0] * 1e9 / frames / side / side});
  }
}

}  // namespace

void movers() {
  support::Random random(19);
  const NamedLevel room{"furnished_room", support::furnished_room(12, random), {}};
  std::vector<Venue> venues;
  for (const NamedLevel& level : levels()) venues.push_back({level});
  venues.push_back({room});
  {
    Table table("Movers", "Level",
                {{"Single, ns", 0},
                 {"Batch, ns", 0},
                 {"Jolt, ns", 0},
                 {"Single, ×", 1, true},
                 {"Batch, ×", 1, true},
                 {"Progress, of Jolt's", 2},
                 {"Through walls", 0},
                 {"Jolt's", 0}});
    for (const Venue& venue : venues) beside_jolt(table, venue);
  }
  {
    Table table("The slowest move, and other forms, in µs", "Level",
                {{"Median", 2}, {"Slowest"}, {"×", 0}, {"In a World", 2}, {"Kept apart", 2}});
    for (const Venue& venue : venues) add_forms(table, venue);
  }
  crowds();
}

}  // namespace bench
