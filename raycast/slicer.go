package raycast

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

// slicer takes from a sweep's sums what the features block or dim. For each narrow wedge, it finds the features that
// may shade each packet of neighbouring sensors, and has the packet cut them with its sensors' vertical planes.
//
// Its space is the sweep's frame, turned to the wedge: along its azimuth, to the right of that, and up.
type slicer struct {
	sweep  *Sweep
	centre mgl64.Vec3
	// sensors are in the order of the leaves. Both are nil until some feature is met.
	sensors []slicedSensor
	nodes   []sensorNode
	// axes are the present wedge's, in the world.
	axes       [3]mgl64.Vec3
	candidates []candidate
	// stack has the indices of the candidates that are left at each level of the hierarchy.
	stack  []int32
	packet slicePacket
}

type slicedSensor struct {
	eastM, northM, zM float64
	index             int32
}

// sensorNode belongs to a k-d tree of the sensors.
type sensorNode struct {
	// The middle and the half sides of its sensors' bounds, and the height of the lowest.
	eastM, northM, halfEastM, halfNorthM, lowM float64
	// minHorizon is the lowest of their terrain's horizons.
	minHorizon float64
	first, end int32
	// Its first child follows it. second is 0 for a leaf.
	second int32
}

// extent is a box in a slicer's space, without a bottom.
type extent struct {
	nearM, farM, leftM, rightM, topM float64
}

// shaft bounds the rays of some sensors, from the side and from below.
type shaft struct {
	nearM, farM, leftM, rightM float64
	// No sensor is lower than lowM, no ray is lower than exitM as it passes farM, and none has less than this slope.
	lowM, exitM, slope float64
}

func (s *shaft) meets(e *extent) bool {
	if e.rightM < s.leftM || e.leftM > s.rightM || e.farM < s.nearM {
		return false
	}
	switch {
	case s.slope < 0 && e.nearM < s.farM:
		return e.topM > s.lowM+s.slope*(e.farM-s.nearM)
	case s.slope < 0:
		return e.topM > s.exitM+s.slope*(e.farM-s.farM)
	case e.nearM < s.farM:
		return e.topM > s.lowM
	}
	return e.topM > s.exitM+s.slope*(e.nearM-s.farM)
}

// candidate is a feature that may shade some sensor.
type candidate struct {
	extent
	Obstacle
	// walls are a prism's, as a range of the packet's. They are found on first use in each wedge.
	firstWall, endWall int32
	hasWalls           bool
}

func newSlicer(s *Sweep) *slicer { return &slicer{sweep: s, centre: s.Middle.World()} }

// subtract takes a wedge whose terrain's horizons the sweep has just found, and its beams in order of azimuth.
func (s *slicer) subtract(w *wedge, beams []Beam, sums []float64) {
	s.gather(w, beams[len(beams)-1].Azimuth-beams[0].Azimuth)
	if len(s.candidates) == 0 {
		return
	}
	if s.nodes == nil {
		s.build()
	}
	s.boundHorizons()
	for _, run := range splitByAzimuth(beams, columnDegrees, maxSliceBeams) {
		narrow := newWedge(run)
		s.turnTo(narrow)
		s.stack = s.stack[:0]
		for i := range s.candidates {
			c := &s.candidates[i]
			c.extent = s.extentOf(&c.Box)
			c.hasWalls = false
			s.stack = append(s.stack, int32(i))
		}
		s.packet.aim(s, narrow)
		s.visit(0, 0, narrow, sums)
	}
}

func (s *slicer) turnTo(w *wedge) {
	frame := &s.sweep.frame
	s.axes[0] = frame.World(mgl64.Vec3{w.east, w.north, 0})
	s.axes[1] = frame.World(mgl64.Vec3{w.north, -w.east, 0})
	s.axes[2] = frame.Up
}

func (s *slicer) extentOf(box *globe.Box) (e extent) {
	e.nearM, e.farM = box.Span(&s.centre, &s.axes[0])
	e.leftM, e.rightM = box.Span(&s.centre, &s.axes[1])
	_, e.topM = box.Span(&s.centre, &s.axes[2])
	return e
}

// gather finds the features that may shade some sensor from within some degrees of a wedge's azimuth, nearest first.
func (s *slicer) gather(w *wedge, degrees float64) {
	s.candidates = s.candidates[:0]
	sweep := s.sweep
	minHorizon := math.Inf(1)
	for i := 0; i < len(sweep.horizons) && minHorizon > w.minSlope; i++ {
		minHorizon = lower(minHorizon, float64(sweep.horizons[i]))
	}
	if minHorizon > w.maxSlope {
		return
	}
	all := sweep.bounds()
	all.minHorizon = minHorizon
	rays := all.shaft(w)
	origins := Sphere{s.centre.Add(sweep.frame.World(mgl64.Vec3{all.eastM, all.northM, all.lowM})), 0}
	origins.RadiusM = mgl64.Vec3{all.halfEastM, all.halfNorthM, sweep.high.heightM - sweep.middle.heightM - all.lowM}.Len()
	turn := mgl64.DegToRad(degrees)
	s.turnTo(w)
	sweep.caster.walkFrom(&origins, func(box *globe.Box) bool {
		e := s.extentOf(box)
		marginM := turn * (math.Abs(e.farM-rays.nearM) + rays.rightM - rays.leftM)
		e = extent{e.nearM - marginM, e.farM + marginM, e.leftM - marginM, e.rightM + marginM, e.topM}
		return rays.meets(&e)
	}, func(o Obstacle) {
		s.candidates = append(s.candidates, candidate{extent: s.extentOf(&o.Box), Obstacle: o})
	})
	slices.SortFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(a.nearM, b.nearM) })
}

// bounds returns a node around all the sensors, without working out where each is in the frame.
func (s *Sweep) bounds() sensorNode {
	eastM, southM := mapScaleM(s.Middle)
	n := sensorNode{
		eastM: ((s.low.x+s.high.x)/2 - s.middle.x) * eastM, northM: (s.middle.y - (s.low.y+s.high.y)/2) * southM,
		halfEastM: (s.high.x - s.low.x) / 2 * eastM, halfNorthM: (s.high.y - s.low.y) / 2 * southM,
	}
	// The margins cover what the map's scale, the Earth's curve and the sensors' heights move them by.
	farM := math.Hypot(math.Abs(n.eastM)+n.halfEastM, math.Abs(n.northM)+n.halfNorthM)
	n.halfEastM += farM / 100
	n.halfNorthM += farM / 100
	n.lowM = s.low.heightM - s.middle.heightM - 2*curveDropM(farM) - ClearanceM
	return n
}

func (n *sensorNode) shaft(w *wedge) shaft {
	alongM := n.eastM*w.east + n.northM*w.north
	rightM := n.eastM*w.north - n.northM*w.east
	halfAlongM := n.halfEastM*math.Abs(w.east) + n.halfNorthM*math.Abs(w.north)
	halfRightM := n.halfEastM*math.Abs(w.north) + n.halfNorthM*math.Abs(w.east)
	slope := greater(w.minSlope, n.minHorizon)
	return shaft{
		nearM: alongM - halfAlongM, farM: alongM + halfAlongM, leftM: rightM - halfRightM, rightM: rightM + halfRightM,
		lowM: n.lowM, exitM: n.lowM + lower(0, slope)*2*halfAlongM, slope: slope,
	}
}

func (s *slicer) build() {
	s.sensors = make([]slicedSensor, len(s.sweep.sensors))
	for i, sensor := range s.sweep.sensors {
		local := s.sweep.frame.Local(sensor.place().World().Sub(s.centre))
		s.sensors[i] = slicedSensor{local[0], local[1], local[2], int32(i)}
	}
	s.split(0, int32(len(s.sensors)))
}

// split adds the node of a range of the sensors, and those under it.
func (s *slicer) split(first, end int32) {
	// A packet that is much wider than a house has few sensors behind each wall.
	const maxHalfM, minSensors = 8, 4
	sensors := s.sensors[first:end]
	low, high := sensors[0], sensors[0]
	for _, sensor := range sensors {
		low.eastM, high.eastM = min(low.eastM, sensor.eastM), max(high.eastM, sensor.eastM)
		low.northM, high.northM = min(low.northM, sensor.northM), max(high.northM, sensor.northM)
		low.zM = min(low.zM, sensor.zM)
	}
	n := sensorNode{
		eastM: (low.eastM + high.eastM) / 2, northM: (low.northM + high.northM) / 2,
		halfEastM: (high.eastM - low.eastM) / 2, halfNorthM: (high.northM - low.northM) / 2,
		lowM: low.zM, first: first, end: end,
	}
	index := len(s.nodes)
	s.nodes = append(s.nodes, n)
	if len(sensors) <= minSensors || len(sensors) <= maxPacketSensors && max(n.halfEastM, n.halfNorthM) <= maxHalfM {
		return
	}
	slices.SortFunc(sensors, func(a, b slicedSensor) int {
		if n.halfEastM > n.halfNorthM {
			return cmp.Compare(a.eastM, b.eastM)
		}
		return cmp.Compare(a.northM, b.northM)
	})
	s.split(first, (first+end)/2)
	s.nodes[index].second = int32(len(s.nodes))
	s.split((first+end)/2, end)
}

func (s *slicer) boundHorizons() {
	for i := len(s.nodes) - 1; i >= 0; i-- {
		n := &s.nodes[i]
		if n.second != 0 {
			n.minHorizon = lower(s.nodes[i+1].minHorizon, s.nodes[n.second].minHorizon)
			continue
		}
		n.minHorizon = math.Inf(1)
		for _, sensor := range s.sensors[n.first:n.end] {
			n.minHorizon = lower(n.minHorizon, float64(s.sweep.horizons[sensor.index]))
		}
	}
}

// visit shades a node's sensors with those candidates that are on the stack from an index on.
func (s *slicer) visit(node int32, from int, w *wedge, sums []float64) {
	n := &s.nodes[node]
	if n.minHorizon > w.maxSlope {
		return
	}
	rays := n.shaft(w)
	own := len(s.stack)
	for _, i := range s.stack[from:own] {
		if rays.meets(&s.candidates[i].extent) {
			s.stack = append(s.stack, i)
		}
	}
	switch {
	case len(s.stack) == own:
	case n.second == 0:
		s.packet.start(s.sensors[n.first:n.end], rays)
		for _, i := range s.stack[own:] {
			s.packet.cut(&s.candidates[i])
		}
		s.packet.subtract(sums)
	default:
		s.visit(node+1, own, w, sums)
		s.visit(n.second, own, w, sums)
	}
	s.stack = s.stack[:own]
}
