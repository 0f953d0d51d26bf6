#!/usr/bin/env bash
# Builds the package with the colcon of the given environment, and starts the node that it installed.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
environment=$(realpath "$1")
workspace=$(mktemp -d)
trap 'kill "${node:-}" 2>/dev/null || true; rm -rf "$workspace"' EXIT

mkdir -p "$workspace/src/saliency_ros"
cd "$root"
cp -r LICENSE config launch package.xml pyproject.toml resource saliency_ros setup.cfg setup.py "$workspace/src/saliency_ros"
cd "$workspace"
"$environment/bin/colcon" build
set +u
source install/setup.bash
set -u

prefix=$workspace/install/saliency_ros
"$environment/bin/python" -c "import saliency_ros; assert saliency_ros.__file__.startswith('$prefix')"
ls "$prefix"/share/saliency_ros/{launch/{saliency,kitti_eval}.launch.py,config/{saliency.rviz,large_images.xml}}

"$prefix/lib/saliency_ros/saliency_node" --ros-args --params-file "$prefix/share/saliency_ros/config/saliency.yaml" \
  > node.log 2>&1 &
node=$!
for _ in $(seq 600); do
  if grep -q 'ready:' node.log || ! kill -0 "$node"; then break; fi
  sleep 0.5
done
cat node.log
grep -q 'ready: itti_koch, gbvs, sr, bms' node.log
kill -TERM "$node"
wait "$node"
"$prefix/lib/saliency_ros/saliency" evaluate demo --models sr --out results
