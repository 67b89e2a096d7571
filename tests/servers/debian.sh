# Takes programs from Debian's packages, without changing the system. Before it calls require, the
# script that sources this sets $folder for scratch, $downloads under $packages, and $unpacked.
shopt -s nullglob
packages=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/target/packages

die() { printf '%s: %s\n' "${0##*/}" "$*" >&2; exit 1; }

# Fetches a package, and those that it needs and the system lacks, with package lists of its own.
download() {
  local state=$folder/apt
  mkdir -p "$state"/{lists,archives}/partial
  cat >"$state/apt.conf" <<CONF
Dir::State::Lists "$state/lists";
Dir::State::extended_states "$state/extended_states";
Dir::Cache "$state";
Dir::Log "$state";
Debug::NoLocking true;
APT::Sandbox::User "$(id -un)";
Acquire::Retries 3;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
  apt-get -qq -c "$state/apt.conf" update &&
    apt-get -qq -c "$state/apt.conf" install --download-only --no-install-recommends "$1" &&
    mkdir -p "$(dirname "$downloads")" &&
    mv "$state/archives" "$downloads"
}

# Debian keeps PostgreSQL's programs off the PATH.
search_under() {
  local bin
  for bin in "$1"/usr/lib/postgresql/*/bin; do
    PATH=$PATH:$bin
  done
}

# Usage: require PROGRAM PACKAGE
require() {
  local advice="$1 is not installed, and apt-get could not fetch it. Install $2, and put $1 on the PATH."
  local file
  search_under ''
  command -v "$1" >/dev/null && return
  [[ -d $downloads ]] || download "$2" || die "$advice"
  for file in "$downloads"/*.deb; do
    dpkg-deb --extract "$file" "$unpacked"
  done
  for file in "$unpacked"/{,usr/}lib/*-linux-*{,/pulseaudio}; do
    export LD_LIBRARY_PATH=$file${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  done
  PATH=$PATH:$unpacked/usr/bin
  search_under "$unpacked"
  command -v "$1" >/dev/null || die "$advice"
}
