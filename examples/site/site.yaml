# A workshop: a ROS map, and masks that are dark where they apply. draw.py draws the images.
site:
  map: map.yaml
  floor: concrete
  keep_out: keep_out.png
  terrains:
    gravel: gravel.png
    carpet: carpet.png
    wet_floor: wet_floor.png
