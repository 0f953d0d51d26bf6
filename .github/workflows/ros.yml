name: ros

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  colcon:
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy, kilted]
        runner: [ubuntu-latest]
        include:
          - distro: jazzy
            runner: ubuntu-24.04-arm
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

  # Warns of a release that breaks us, also of a Numba beyond the bound in setup.py.
  newest:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        run: |
          make setup-test
          .venv/bin/python -m pip install --upgrade --upgrade-strategy eager numba
          .venv/bin/python -m pip list
      - name: Test
        run: make coverage test-generic
