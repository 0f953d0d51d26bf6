name: ros

on: [push, pull_request]

permissions:
  contents: read

jobs:
  colcon:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy, kilted]
    container:
      image: ros:${{ matrix.distro }}
      options: --shm-size 2g
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/saliency_ros
      - name: Install
        run: |
          apt-get update
          apt-get install -y python3-venv "ros-$ROS_DISTRO-"{cv-bridge,diagnostic-msgs,vision-msgs}
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          make -C src/saliency_ros setup
      - name: Test
        env:
          SALIENCY_ROS_CV_BRIDGE_PYTHON: /usr/bin/python3
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          make -C src/saliency_ros test
      - name: Build and launch
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          src/saliency_ros/.venv/bin/python -m colcon build
          source install/setup.bash
          ros2 launch saliency_ros kitti_eval.launch.py out:=results
          test -s results/report.html
