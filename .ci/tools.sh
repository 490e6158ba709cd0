# Sourced by the checks, from the root of the checkout. Installs the programs
# that they need into a cache folder, once.

tools=${MCP_STRAVA_TEST_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/mcp-strava-tools}

fail() {
	echo "$0: $*" >&2
	exit 1
}

# quietly COMMAND... shows the command's output only if it fails.
quietly() {
	output=$("$@" 2>&1) || fail "$* failed:
$output"
}

# from_conda NAME SPEC puts a conda-forge package on the PATH.
from_conda() {
	if [ ! -x "$tools/$1/bin/$1" ]; then
		command -v micromamba >/dev/null || fail "install $2, or micromamba to fetch it"
		quietly micromamba create -y -p "$tools/$1" -c conda-forge "$2"
	fi
	PATH=$tools/$1/bin:$PATH
}

# from_npm NAME PACKAGE@VERSION... installs packages in $tools/NAME, and puts
# their programs and Node 22 or later on the PATH.
from_npm() {
	node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a * 100 + b < 2219 ? 1 : 0)' 2>/dev/null ||
		from_conda node nodejs=22
	prefix=$tools/$1
	shift
	if [ "$(cat "$prefix/installed" 2>/dev/null)" != "$*" ]; then
		quietly npm install --prefix "$prefix" --no-audit --no-fund "$@"
		echo "$*" >"$prefix/installed"
	fi
	PATH=$prefix/node_modules/.bin:$PATH
}

need_mcpb() {
	command -v mcpb >/dev/null || from_npm mcpb @anthropic-ai/mcpb@2.1.2
}
