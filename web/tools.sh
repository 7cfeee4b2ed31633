# shellcheck shell=bash
# Puts on PATH what the site is built with, and installs what is missing. Source it from the project's root.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/qgrid"
wasm=wasm32-unknown-unknown

# Installs packages from conda-forge into a folder of the cache, once, and puts them on PATH.
from_conda_forge() {
    local folder="$cache/$1"
    shift
    if [ ! -e "$folder/.installed" ]; then
        command -v micromamba >/dev/null || { echo "Please install $*, or micromamba to fetch it with." >&2; exit 1; }
        micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$@"
        touch "$folder/.installed"
    fi
    PATH="$folder/bin:$PATH"
}

if [ ! -d "$(rustc --print target-libdir --target $wasm)" ]; then
    if [ -e "$cache/web-rust/.installed" ] || ! rustup target add $wasm 2>/dev/null; then
        from_conda_forge web-rust rust=1.96.0 "rust-std-$wasm=1.96.0"
    fi
fi

# Older versions break the table of references that wasm-bindgen makes.
if ! wasm-opt --version 2>/dev/null | awk '{ new = $3 >= 117 } END { exit !new }'; then
    from_conda_forge binaryen binaryen=121
fi

# It must be the very version that the code is compiled with.
bindgen=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
PATH="$cache/wasm-bindgen-$bindgen/bin:$PATH"
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    # A debug build is quicker to make, and quick enough.
    cargo install --locked --debug --root "$cache/wasm-bindgen-$bindgen" --version "$bindgen" --bin wasm-bindgen wasm-bindgen-cli
fi

export CARGO_TARGET_DIR="$cache/web-target"
