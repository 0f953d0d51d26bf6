# Copy this file and pass it as params_file. docs/node.md lists every parameter.
/**:
  ros__parameters:
    models: [itti_koch, gbvs, sr, bms]
    thresholds: [0.25, 0.5, 0.75]
    map_encoding: mono8
    label_encoding: kitti
    image_transport: raw
    reliability: auto
    stamp_tolerance_ms: 0.0
    region_budget: 0.1
    ignore_top: 0.0
    ignore_bottom: 0.0
    # A model's settings, which `saliency models` lists:
    sr.prior: none
