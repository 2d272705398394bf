#!/usr/bin/env bash
# Usage: install-go2-sdk.sh PYTHON
# Installs the `go2` extra from its lock into PYTHON's environment. Exits with 3 if it finds no
# Cyclone DDS 0.10, the robot's version, to build the Python binding against.
set -euo pipefail
python=${1:?name the Python of the environment to install into}
lock=$(cd "$(dirname "$0")/.." && pwd)/requirements-go2.lock

install() {
  # A cached binding may have been built against another library.
  "$python" -m pip install --quiet --disable-pip-version-check --no-cache-dir --require-hashes \
    --no-deps -r "$lock"
}

if [ "$(uname -sm) $("$python" -c 'import sys; print(sys.version_info[1])')" = "Linux x86_64 10" ]; then
  install  # The one platform with a wheel, which holds the library too.
  exit
fi

can_compile() {
  command -v cc >/dev/null &&
    "$python" -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null
}

for prefix in ${CYCLONEDDS_HOME:-} ${ROS_DISTRO:+/opt/ros/$ROS_DISTRO} /usr/local /usr; do
  for include in "$prefix/include/CycloneDDS" "$prefix/include"; do
    grep -qs 'define DDS_VERSION "0\.10\.' "$include/dds/version.h" || continue
    for library in "$prefix"/lib/libddsc.so "$prefix"/lib/*-linux-gnu/libddsc.so; do
      [ -e "$library" ] && can_compile || continue
      # The binding's build knows only the plain layout, which neither Debian nor ROS uses.
      home=$("$python" -c 'import sys; print(sys.prefix)')/cyclonedds
      mkdir -p "$home/bin" "$home/lib"
      ln -sfn "$include" "$home/include"
      ln -sfn "$library" "$home/lib/libddsc.so"
      CYCLONEDDS_HOME=$home LDFLAGS="-Wl,-rpath,$(dirname "$library")" install
      exit
    done
  done
done
echo "The Unitree SDK needs a C compiler, Python's headers and Cyclone DDS 0.10: install gcc," \
  "python3-dev, and cyclonedds-dev (Debian 12, Ubuntu 24.04) or ros-\$ROS_DISTRO-cyclonedds," \
  "or set CYCLONEDDS_HOME." >&2
exit 3
