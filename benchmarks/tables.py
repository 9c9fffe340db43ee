"""The tables of docs/performance.md, each as the benchmarks that make its rows. Together they take some minutes."""

from benchmarks.figures import Row
from mazefast._bench.jobs import JOBS

WEIGHTED = {
    "smooth integer": "smooth whole costs",
    "noisy integer": "noisy whole costs",
    "diagonal": "diagonals",
    "float diagonal": "float costs, diagonals",
}
STEPS = {
    "one-way": "One-way streets",
    "slopes": "Slopes, with diagonals",
    "zero costs": "Zero costs",
    "hexagons": "Hexagons",
    "hexagons, costs": "Hexagons with costs",
    "wrap": "Joined edges",
    "links": "Costs and 50 links",
}


def yardstick(label, tests):
    return Row(label, tests, has_rival=False)


TABLES = {
    "libraries": [
        *(Row(f"`{job}`", f"peers::fastest_library[{job}-{{backtracker,random30,rooms,empty}}]") for job in JOBS),
        *(Row(f"`{job}`, 21²", f"peers::small_grid[{job}]") for job in ("weighted", "weighted-route")),
    ],
    "plain": [
        Row("Field", "search::family[field-1001-*]"),
        Row("Route", "search::family[route-1001-*]"),
        Row("Field, 4001²", "search::family[field-4001-*]"),
        Row("Field, 21²", "search::small_call[field-*]"),
        Row("Route, 21²", "search::small_call[route-*]"),
        Row("Field, real maps", "search::real_map[field-*]"),
        Row("Route, real maps", "search::real_map[route-*]"),
        Row("Field, awkward grids", "search::awkward[field-*]"),
        Row("Route, awkward grids", "search::awkward[route-*]"),
    ],
    "weighted": [
        *(
            Row(f"{ask.title()}, {words}", f"weighted::{ask}[{job}-*]")
            for job, words in WEIGHTED.items()
            for ask in ("field", "route")
        ),
        Row("Field, hard ground", "weighted::hard_ground[*-field]"),
        yardstick("Field of 3001² in nine Dask chunks", "chunks::field[float diagonal-corner]"),
        Row("Diagonal route, real maps", "jumps::scenarios[*]"),
        Row("3 or 10 steps on a kept `Maze`", "weighted::short_route_on_a_kept_maze[*]"),
        Row("The same after moving a wall", "weighted::short_route_after_moving_a_wall[*]"),
    ],
    "steps": [
        *(Row(label, f"steps::field[{rule}-*]") for rule, label in STEPS.items()),
        yardstick("A cost for turning", "steps::turns[*]"),
    ],
    "volumes": [
        Row("Field, 255³", "volumes::field[*]"),
        Row("Field, slabs, rod and maze", "volumes::field_of_awkward_ground[*]"),
        Row("Field with costs, 128³", "volumes::weighted_field[*-dijkstra3d_rs]"),
        Row("Components, 128³", "volumes::components[*]"),
    ],
    "queries": [
        Row("`solve_many`, a maze of 21²", "many::stack_of_small_mazes[*]"),
        Row("`Index.steps`, 10,000 pairs in mazes", "index::pairs[one-call-*]"),
        Row("`Index.steps`, 200 pairs in open ground", "index::pairs_on_open_ground[*]"),
        Row("`Index.route`, diagonals, real maps", "jumps::index_route[*]"),
        yardstick("Building an `Index`", "index::build[*]"),
        Row("`distance_matrix`, 100 cells", "matrix::families[*-100-straight]"),
        yardstick("`flow`, and a step for 500 agents", "weighted::flow_for_500_agents[*-random30]"),
    ],
    "robots": [
        Row("`inflate` by 1", "robots::inflate[1-*]"),
        Row("`inflate` by 3, 6 and 12", "robots::inflate[{3,6,12}-*]"),
        Row("`clearance`", "robots::clearance[*]"),
        yardstick("`smooth`, real maps", "smooth::smooth[*]"),
    ],
    "files": [
        Row("`load`, numbers", "formats::matrix[*]"),
        yardstick("`load`, characters", "formats::characters[*]"),
        yardstick("`load`, PNG", "formats::png[*]"),
        Row("`solve_files`, 200 files", "batch::large_files"),
        yardstick("`solve_files`, 100,000 of 21², all cores", "batch::small_files"),
        yardstick("`mazefast solve`, 21²", "batch::start_up"),
    ],
    "generators": [
        Row("`backtracker`", "generators::against_the_same_algorithm[backtracker]"),
        Row("`kruskal`", "generators::against_the_same_algorithm[kruskal]"),
        yardstick("The other twelve", "generators::against_the_backtracker[*]"),
        Row("1,000 mazes of 19², on all cores", "generators::many_small_mazes"),
    ],
    "threads": [
        yardstick("A field of 4001², open ground", "search::field_on_two_threads[{random10,rooms,empty}]"),
        yardstick("`distance_tables`, 64 fields", "many::tables_on_two_threads[{kruskal,rooms}]"),
        yardstick("`solve_many`, a maze of 21²", "many::stack_on_two_threads"),
        yardstick("`solve_files`, 200 files", "batch::two_threads[large-*]"),
        yardstick("`solve_files`, 100,000 of 21²", "batch::two_threads[small-*]"),
    ],
    "memory": [
        Row("Plain field", "search::peak_memory[field-*]"),
        Row("Plain route", "search::peak_memory[route-*]"),
        Row("Field with costs or diagonals", "weighted::memory[*]"),
        Row("Field with other kinds of step", "steps::memory[{one-way,slopes,zero costs,hexagons*,wrap,links}]"),
        Row("Field with a cost for turning", "steps::memory[turns]"),
        Row("An `Index`, once built", "index::memory[{kruskal,random30,rooms,empty}]"),
    ],
}
