# shellcheck shell=bash
# Installs what a script needs, and says so first. It is sourced from the top of the repository.

jobs=$(getconf _NPROCESSORS_ONLN)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/bosk

# Installs those of these Debian packages that are missing. Elsewhere the tools say what they lack.
need() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *" installed" ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "dev: installing ${missing[*]} with ${as_root[*]:+sudo }apt-get"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs a conda-forge package that Debian lacks, in the named folder of $tools.
need_from_conda() {
    [[ -d $tools/$1/conda-meta ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "dev: this needs $2, which Debian lacks. Install micromamba, and it will be fetched." >&2
        return 1
    fi
    echo "dev: installing $2 in $tools/$1 with micromamba"
    micromamba create -y -q -p "$tools/$1" -c conda-forge "$2" >/dev/null
}
