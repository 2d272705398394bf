#!/usr/bin/env bash
# Builds Tandem's interfaces for the tests, and writes .venv/ros/env.sh, which puts them in reach.
# It uses the ROS that is sourced; without one, ROS wheels and the stand-ins beside this file.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
repository=$(cd "$here/../.." && pwd)
python=$repository/.venv/bin/python
prefix=$repository/.venv/ros
packages=("$repository/ros/tandem_msgs" "$repository/ros/tandem")
options=(-DBUILD_TESTING=OFF "-DCMAKE_PROJECT_INCLUDE=$here/unity.cmake")
mkdir -p "$prefix"
: > "$prefix/env.new"

# Writing no env.sh makes the next `make test` look again.
skip() {
  echo "The ROS tests will be skipped: they need $1." >&2
  rm -f "$prefix/env.new" "$prefix/env.sh"
  exit
}
{ command -v cmake && command -v c++; } >/dev/null || skip "cmake and a C++ compiler (g++)"
"$python" -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
  skip "Python's headers (python3-dev)"

if [ -n "${ROS_DISTRO:-}" ]; then
  command -v colcon >/dev/null || skip "colcon (python3-colcon-common-extensions)"
else
  [ "$(uname -sm)" = "Linux x86_64" ] || skip "a sourced ROS, or x86-64 Linux"
  echo "Installing ROS wheels for the tests, once" >&2
  "$python" -m pip install --quiet --disable-pip-version-check --no-warn-script-location \
    --require-hashes --no-deps --ignore-installed --prefix "$prefix" -r "$here/wheels.lock"
  # The wheels' CMake exports name their builder's paths.
  sed -i 's#"/opt/python/[^"]*"#""#' "$prefix"/share/*/cmake/*rosidl_generator_pyExport.cmake
  sed -i 's#/usr/lib64/libtinyxml2.so;##' "$prefix/share/fastrtps/cmake/fastrtps-shared-targets.cmake"
  site=$(echo "$prefix"/lib/python3*/site-packages)
  cat > "$prefix/env.new" <<END
export AMENT_PREFIX_PATH="$prefix" CMAKE_PREFIX_PATH="$prefix" PATH="$prefix/bin:\$PATH"
export PYTHONPATH="$site:$here/python"
export LD_LIBRARY_PATH="$prefix/lib$(printf ':%s' "$site"/ros_*.libs)"
END
  packages+=("$here/tf2_msgs" "$here/nav2_msgs")
  options+=("-DPython3_EXECUTABLE=$python")
fi

. "$prefix/env.new"
unset MAKEFLAGS  # Given that of a parallel make, colcon would compile on one core.
echo "Building the ROS interfaces, once" >&2
colcon --log-base "$prefix/log" build --merge-install --base-paths "${packages[@]}" \
  --build-base "$prefix/build" --install-base "$prefix/install" --cmake-args "${options[@]}" \
  > "$prefix/build.log" 2>&1 || { cat "$prefix/build.log" >&2; exit 1; }
echo ". \"$prefix/install/local_setup.sh\"" >> "$prefix/env.new"
mv "$prefix/env.new" "$prefix/env.sh"
