# Copy this file and pass it as params_file. docs/node.md explains every parameter.
# Each of these is also an argument of saliency.launch.py.
/**:
  ros__parameters:
    models: [itti_koch, gbvs, sr, bms]
    thresholds: [0.25, 0.5, 0.75]
    map_encoding: mono8
    label_encoding: kitti
    image_transport: raw
    reliability: auto
    bit_depth: 0
    colour_order: unknown
    stamp_tolerance_ms: 0.0
    history_frames: 60
    history_mb: 400
    region_budget: 0.1
    max_regions: 16
    ignore_mask: ""
    ignore_top: 0.0
    ignore_bottom: 0.0
    ignore_left: 0.0
    ignore_right: 0.0
    camera_timeout_s: 2.0
    autostart: true
    focus.size: 416x416
    focus.model: road
    focus.shrink_overview: true
    # A model's settings, which `saliency models` lists:
    sr.prior: none
