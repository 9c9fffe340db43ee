# What the stages share. Each stage installs what it needs beyond `setup`, and keeps its files in build/ci/STAGE.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
bin=$checkout/.venv/bin
work=$checkout/build/ci/${0##*/}${1:+-${1//[^[:alnum:].]/}}
rm -rf "$work"
mkdir -p "$work"
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_PROGRESS_BAR=off OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE=

# What the stages of other platforms give to pytest. TESTS=tests EXTRA=dev runs the whole suite there.
extra=${EXTRA:-test}
read -ra tests <<<"${TESTS:-@tests/brief.txt}"

# Shows a command's output only if it fails.
quietly() {
    local log
    log=$(mktemp -p "$work")
    "$@" >"$log" 2>&1 || { cat "$log"; false; }
}

# Runs an installer, one of each at a time, and again if the network fails it.
fetch() { # LOCK COMMAND...
    local pause
    for pause in 5 30; do
        quietly flock "$checkout/build/ci/$1.lock" "${@:2}" && return
        sleep $pause
    done
    quietly flock "$checkout/build/ci/$1.lock" "${@:2}"
}

apt_install() {
    local root=() states
    states=$(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u) || true
    [[ $states != installed ]] || return 0
    ((EUID == 0)) || root=(sudo)
    fetch apt "${root[@]}" apt-get update
    fetch apt "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

# Makes $work/env from conda-forge's packages.
conda_create() {
    command -v micromamba >/dev/null || { echo "this stage needs micromamba"; false; }
    fetch conda micromamba create -y -p "$work/env" --override-channels -c conda-forge "$@"
}

uv_install() { fetch uv "$bin/uv" pip install "$@"; }

# Prints the words of a setting in pyproject.toml, one a line.
setting() {
    "$bin/python" - "$checkout/pyproject.toml" "$@" <<'END'
import sys, tomllib
value = tomllib.load(open(sys.argv[1], "rb"))
for key in sys.argv[2:]:
    value = value[key]
print(*([value] if isinstance(value, str) else value), sep="\n")
END
}

# Installs what the package needs to be built and run. The arguments add to that, as for `uv pip install`.
install_requirements() {
    setting build-system requires >"$work/build.txt"
    printf '%s\n' w9-pathfinding xarray-spatial >"$work/slow.txt" # peers in benchmarks, which take minutes to compile
    uv_install -r "$work/build.txt" -r "$checkout/pyproject.toml" --excludes "$work/slow.txt" "$@"
}

# Goes into a copy of the checkout. Cython's C serves every platform, so the copy gets that too.
enter_copy() {
    quietly flock build/ci/cython.lock "$bin/python" -c "import setup; setup.translate()"
    mkdir -p "$work/tree/build"
    git ls-files -z | xargs -0 cp --parents -t "$work/tree"
    cp -r build/cython "$work/tree/build"
    cd "$work/tree"
}

# Builds for another system with this one's Python, whose own flags are set aside.
cross_build() { # PLATFORM COMPILER SUFFIX BUILD_EXT_OPTION...
    _PYTHON_HOST_PLATFORM=$1 CC=$2 LDSHARED="$2 -shared" SETUPTOOLS_EXT_SUFFIX=$3 CFLAGS="-DNDEBUG -fwrapv" \
        quietly "$bin/python" setup.py -q build_ext "${@:4}"
}
