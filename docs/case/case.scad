// A case for the handheld pimaze, in four printed pieces. It has not been printed.
//
// Lengths are in mm, from the middle of the underside. Measure your own parts and change the
// numbers below. `make case` then checks that they fit, and writes the STL files.

// A piece ("tray", "deck", "grid" or "bezel"), "exploded", or "clash" for what `part` collides with
show = "exploded";
part = "";

/* [Panel] */
leds = 16;  // along a side
pitch = 10;
panel_thickness = 0.6;  // of the bare board
led_side = 5;
capacitor_height = 1.2;  // of the small parts between the LEDs, which the grid must clear
wire_windows = [-50, 0, 50];  // x of the panel's three sets of wires

/* [Light] */
grid_height = 8;  // about 0.8 of the pitch fills each cell evenly
grid_wall = 0.8;
diffuser_thickness = 2;

/* [Shell] */
wall = 2.4;
floor_thickness = 2.4;
deck_thickness = 2;
bay_height = 28;  // the room for the parts, under the deck
play = 0.4;  // the gap between things that must slide together
screw = 3;  // the four screws that close the case

/* [Parts] */
bank_size = [95, 65, 24];
bank_at = [-22, -37];
plug_room = 38;  // beside the bank's sockets
pi_at = [-38, 54];
sensor_at = [0, 18];
board_size = [50, 30, 16];  // stripboard with the shifter, the fuse and the transistor
board_at = [42, 44];
buzzer_diameter = 13;
buzzer_at = [-35, 18];
motor_diameter = 10;
motor_at = [-62, 18];
switch_hole = [13.4, 8.8];  // a small rocker, in the far wall
switch_x = 22;
button_diameter = 12;  // in the right wall
button_y = 14;
socket_diameter = 12;  // a panel-mounted USB-C lead for charging, in the right wall
socket_y = -55;

/* [Hidden] */
$fn = 24;
gap = 0.02;  // keeps faces that merely touch from counting as a clash
panel = leds * pitch;
inner = panel + 2 * play;
diffuser = inner + wall;  // its edge rests on half of the wall
post_radius = screw + 2;
screw_offset = inner / 2 + screw + 0.5;
standoff = 4;
hole_z = floor_thickness + bay_height / 2;
deck_z = floor_thickness + bay_height;
panel_z = deck_z + deck_thickness;
grid_z = panel_z + panel_thickness;
top_z = grid_z + grid_height;
lip = 2.4;  // the bezel's thickness above the diffuser

assert(pitch - grid_wall > led_side + 2 * play, "The LEDs do not fit the grid's cells.");
assert(grid_height > capacitor_height, "The grid is too low.");

module box(size) translate([-size.x / 2, -size.y / 2, 0]) cube(size);
module on_floor(at, lift = 0) translate([at.x, at.y, floor_thickness + lift]) children();
module four(x, y) for (i = [-1, 1], j = [-1, 1]) translate([i * x, j * y]) children();
// These two point their children's z into the case, from the wall's inner face.
module in_far_wall(x) translate([x, inner / 2, hole_z]) rotate([90, 0, 0]) children();
module in_right_wall(y) translate([inner / 2, y, hole_z]) rotate([0, -90, 0]) children();
module through_wall() translate([0, 0, -wall - 1]) linear_extrude(wall + 2) children();

// Growing it and shrinking it again fills the notches between the walls and the screw posts.
module footprint() offset(-25) offset(25) {
    square(inner + 2 * wall, center = true);
    four(screw_offset, screw_offset) circle(post_radius);
}

module tube(outside, inside, height) linear_extrude(height) difference() {
    circle(d = outside);
    circle(d = inside);
}

module mounts() {
    on_floor(pi_at, -gap) four(29, 11.5) tube(6, 2.2, standoff);
    on_floor(board_at, -gap) four(board_size.x / 2 - 3, board_size.y / 2 - 3) tube(6, 2.2, standoff);
    // The sensor has two holes along one edge, and its other edge rests on a rail.
    on_floor(sensor_at, -gap) {
        for (x = [-7.6, 7.6]) translate([x, 5.3]) tube(5.5, 2.2, standoff);
        translate([0, -3]) box([16, 2, standoff]);
    }
    on_floor(buzzer_at, -gap) tube(buzzer_diameter + 4, buzzer_diameter + play, 4);
    on_floor(motor_at, -gap) tube(motor_diameter + 4, motor_diameter + play, 3);
    // A fence keeps the bank from sliding, and two straps hold it down.
    on_floor(bank_at, -gap) linear_extrude(5) difference() {
        square([bank_size.x + 5, bank_size.y + 5], center = true);
        square([bank_size.x + 2 * play, bank_size.y + 2 * play], center = true);
        translate([bank_size.x / 2, 0]) square([10, bank_size.y - 8], center = true);
    }
}

module deck_supports() on_floor([0, 0], -gap) linear_extrude(bay_height + gap) {
    four(inner / 2 - 2, inner / 2 - 2) square(6, center = true);
    for (turn = [0:90:270]) rotate(turn) translate([inner / 2 - 1, 0]) square([4, 6], center = true);
    translate([20, 12]) circle(d = 7);
}

module tray() difference() {
    union() {
        difference() {
            linear_extrude(top_z) footprint();
            on_floor([0, 0]) box([inner, inner, top_z]);
        }
        mounts();
        deck_supports();
    }
    translate([0, 0, top_z - 14]) four(screw_offset, screw_offset) cylinder(d = screw - 0.4, h = 15);
    translate([0, 0, -1]) linear_extrude(floor_thickness + 2) {
        translate(bank_at) four(bank_size.x / 4, bank_size.y / 2 + 5) square([14, 3], center = true);
        translate(buzzer_at) four(2, 2) circle(d = 2);
    }
    in_far_wall(switch_x) through_wall() square(switch_hole, center = true);
    in_right_wall(button_y) through_wall() circle(d = button_diameter + play);
    in_right_wall(socket_y) through_wall() circle(d = socket_diameter + play);
}

// The flexible panel lies on this, and its wires pass through.
module deck() translate([0, 0, deck_z + gap]) linear_extrude(deck_thickness - gap) difference() {
    square(panel, center = true);
    for (x = wire_windows) translate([x, 0]) square([22, panel - 30], center = true);
}

module grid() translate([0, 0, grid_z]) {
    translate([0, 0, capacitor_height]) linear_extrude(grid_height - capacitor_height) difference() {
        square(panel + play, center = true);
        for (i = [0.5:leds], j = [0.5:leds])
            translate([i, j] * pitch - [panel, panel] / 2) square(pitch - grid_wall, center = true);
    }
    // Feet, where four cells meet and the panel is bare
    for (i = [1, leds / 2, leds - 1], j = [1, leds / 2, leds - 1])
        translate([floor(i), floor(j)] * pitch - [panel, panel] / 2)
            box([grid_wall + 0.8, grid_wall + 0.8, capacitor_height + 1]);
}

// The diffuser's slot is the step in its underside.
module bezel() translate([0, 0, top_z + gap]) difference() {
    linear_extrude(diffuser_thickness + lip) difference() {
        offset(2.5) footprint();
        square(panel - 2, center = true);
        four(screw_offset, screw_offset) circle(d = screw + play);
    }
    translate([0, 0, -1]) box([diffuser + play, diffuser + play, diffuser_thickness + 1 + 2 * gap]);
}

PARTS = [
    "bank", "plugs", "pi", "sensor", "board", "buzzer", "motor", "switch", "button", "socket",
    "panel", "diffuser"
];

// The room that each bought part takes, with its wires.
module outline(name) {
    if (name == "bank") on_floor(bank_at, gap) box(bank_size);
    if (name == "plugs") on_floor(bank_at + [(bank_size.x + plug_room) / 2 + gap, 0], 6)
        box([plug_room, bank_size.y - 10, 14]);
    if (name == "pi") on_floor(pi_at, standoff) box([65, 30, 14]);
    if (name == "sensor") on_floor(sensor_at, standoff) box([21, 16, 8]);
    if (name == "board") on_floor(board_at, standoff) box(board_size);
    if (name == "buzzer") on_floor(buzzer_at, gap) cylinder(d = buzzer_diameter, h = 8);
    if (name == "motor") on_floor(motor_at, gap) cylinder(d = motor_diameter, h = 3.5);
    if (name == "switch") in_far_wall(switch_x) translate([0, 0, -wall + gap])
        box([switch_hole.x - play, switch_hole.y - play, 19]);
    if (name == "button") in_right_wall(button_y) translate([0, 0, -wall + gap])
        cylinder(d = button_diameter, h = 22);
    if (name == "socket") in_right_wall(socket_y) translate([0, 0, -wall + gap])
        cylinder(d = socket_diameter, h = 16);
    if (name == "panel") translate([0, 0, panel_z + gap]) box([panel, panel, panel_thickness - 2 * gap]);
    if (name == "diffuser") translate([0, 0, top_z + gap]) box([diffuser, diffuser, diffuser_thickness]);
}

// Where a part meets a piece or another part, or sticks out of the case. It should be nothing.
module clash(name) {
    intersection() {
        outline(name);
        union() {
            tray();
            deck();
            bezel();
            translate([0, 0, grid_z]) box([panel + play, panel + play, grid_height]);
            for (other = PARTS) if (other != name) outline(other);
        }
    }
    difference() {
        outline(name);
        linear_extrude(top_z + diffuser_thickness + lip) footprint();
    }
}

module upside_down(top) translate([0, 0, top]) rotate([180, 0, 0]) children();

// Each piece comes out lying on the face that it is printed on.
if (show == "tray") tray();
if (show == "deck") translate([0, 0, -deck_z - gap]) deck();
if (show == "grid") upside_down(top_z) grid();
if (show == "bezel") upside_down(top_z + gap + diffuser_thickness + lip) bezel();
if (show == "clash") clash(part);
if (show == "exploded") {
    color("SteelBlue") render() tray();
    for (name = PARTS) if (name != "panel" && name != "diffuser")
        color(name == "bank" || name == "plugs" ? "DimGray" : "SeaGreen") outline(name);
    translate([panel + 50, 0, -deck_z]) {
        color("SteelBlue") deck();
        translate([0, 0, 25]) color("DarkSlateGray") outline("panel");
        translate([0, 0, 50]) color("SteelBlue") grid();
        translate([0, 0, 85]) color("SteelBlue") render() bezel();
        translate([0, 0, 70]) color("White", 0.45) outline("diffuser");
    }
}
echo(parts = PARTS);
