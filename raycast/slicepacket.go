package raycast

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/scene"
)

// A beamMask has a bit for each beam of a wedge, the lowest first.
type beamMask = uint64

const maxSliceBeams, maxPacketSensors = 64, 64

// slicePacket is the light of one wedge on some neighbouring sensors. Each sensor's vertical plane cuts a wall, a
// triangle or a crown in one range of slopes, which stands for all the rays in that range.
type slicePacket struct {
	*slicer
	*wedge
	rays shaft
	// isLoose says that some horizon has risen since rays was fitted.
	isLoose bool
	// slices are those of the sensors that the terrain leaves some light.
	slices  []slice
	storage [maxPacketSensors]slice
	// shares has what foliage leaves of each slice's dimmed beams.
	shares [maxPacketSensors][maxSliceBeams]float64
	walls  []wall
	// obstacle is the one that is being cut.
	obstacle *Obstacle
}

// slice is what one sensor sees of a wedge.
type slice struct {
	alongM, rightM, zM float64
	// No beam is seen below horizon, which starts at terrain. Above it, some are blocked and some are dimmed.
	horizon, terrain float64
	blocked, dimmed  beamMask
	// sensor is its index in the sweep, and slot that in the packet's shares.
	sensor, slot int32
}

func (p *slicePacket) aim(s *slicer, w *wedge) {
	p.slicer, p.wedge = s, w
	p.walls = p.walls[:0]
}

func (p *slicePacket) start(sensors []slicedSensor, rays shaft) {
	count := 0
	for i := range sensors {
		sensor := &sensors[i]
		horizon := greater(p.minSlope, float64(p.sweep.horizons[sensor.index]))
		if horizon > p.maxSlope {
			continue
		}
		s := &p.storage[count]
		s.alongM = sensor.eastM*p.east + sensor.northM*p.north
		s.rightM = sensor.eastM*p.north - sensor.northM*p.east
		s.zM = sensor.zM
		s.horizon, s.terrain = horizon, horizon
		s.blocked, s.dimmed = 0, 0
		s.sensor, s.slot = sensor.index, int32(count)
		count++
	}
	p.slices = p.storage[:count]
	p.rays = rays
	p.isLoose = true
}

// fit raises the floor of the packet's shaft to its sensors' horizons.
func (p *slicePacket) fit() {
	exitM, slope := math.Inf(1), math.Inf(1)
	for i := range p.slices {
		if s := &p.slices[i]; s.horizon <= p.maxSlope {
			exitM = lower(exitM, s.zM+s.horizon*(p.rays.farM-s.alongM))
			slope = lower(slope, s.horizon)
		}
	}
	p.rays.exitM, p.rays.slope = exitM, slope
	p.isLoose = false
}

// cut takes a feature's shade from the sensors.
func (p *slicePacket) cut(c *candidate) {
	if !p.rays.meets(&c.extent) {
		return
	}
	if p.isLoose && c.nearM > p.rays.farM {
		p.fit()
		if !p.rays.meets(&c.extent) {
			return
		}
	}
	p.obstacle = &c.Obstacle
	if c.bounded && c.farM-p.rays.nearM+c.rightM-c.leftM+math.Abs(c.topM-p.rays.lowM) > scene.MinReachM/2 {
		p.cutWithinReach(c)
	} else {
		p.cutShape(c)
	}
}

func (p *slicePacket) cutShape(c *candidate) {
	switch {
	case c.Prism != nil:
		p.cutPrism(c)
	case c.Tree != nil:
		p.cutTree(c)
	default:
		p.cutMesh(c.Instance)
	}
}

// cutWithinReach leaves out the sensors that a worldwide city's building is too far from.
func (p *slicePacket) cutWithinReach(c *candidate) {
	all := p.slices
	count := 0
	for i := range all {
		if c.reaches(new(p.origin(&all[i]))) {
			all[count], all[i] = all[i], all[count]
			count++
		}
	}
	p.slices = all[:count]
	p.cutShape(c)
	p.slices = all
}

func (p *slicePacket) origin(s *slice) mgl64.Vec3 {
	return p.slicer.centre.Add(p.axes[0].Mul(s.alongM)).Add(p.axes[1].Mul(s.rightM)).Add(p.axes[2].Mul(s.zM))
}

// below returns the beams that are lower than a slope.
func (p *slicePacket) below(slope float64) beamMask { return 1<<uint(p.rank(slope)) - 1 }

// open returns the beams between two slopes that nothing has blocked yet.
func (p *slicePacket) open(s *slice, low, high float64) beamMask {
	return p.below(high) &^ p.below(greater(low, s.horizon)) &^ s.blocked
}

// block stops the beams between two slopes.
func (p *slicePacket) block(s *slice, low, high float64) {
	switch {
	case high <= s.horizon:
	case low <= s.horizon:
		s.horizon = high
		p.isLoose = true
	default:
		s.blocked |= p.open(s, low, high)
	}
}

// castRays tries each beam between two slopes against the obstacle.
func (p *slicePacket) castRays(s *slice, low, high float64) {
	for open := p.open(s, low, high); open != 0; open &= open - 1 {
		beam := bits.TrailingZeros64(open)
		toLight := p.axes[0].Add(p.axes[2].Mul(p.slopes[beam])).Normalize()
		if p.obstacle.stops(globe.Ray{Origin: p.origin(s), Direction: toLight}) {
			s.blocked |= 1 << beam
		}
	}
}

// dim passes the beams between two slopes through a crown, which lets a share of each through.
func (p *slicePacket) dim(s *slice, low, high float64, tree *scene.PlantedTree) {
	shares := &p.shares[s.slot]
	open := p.open(s, low, high)
	for rest := open; rest != 0; rest &= rest - 1 {
		beam := bits.TrailingZeros64(rest) % maxSliceBeams
		share := tree.Transmittance(p.beams[beam].Day)
		if s.dimmed>>beam&1 != 0 {
			share *= shares[beam]
		}
		shares[beam] = share
		if share < minShare {
			s.blocked |= 1 << beam
		}
	}
	s.dimmed |= open
}

// subtract takes from each sensor's sum the light that the terrain let by, but the features did not.
func (p *slicePacket) subtract(sums []float64) {
	for i := range p.slices {
		s := &p.slices[i]
		if s.horizon == s.terrain && s.blocked|s.dimmed == 0 {
			continue
		}
		rank := p.rank(s.horizon)
		lost := p.above[p.rank(s.terrain)] - p.above[rank]
		hidden := beamMask(1)<<uint(rank) - 1
		for blocked := s.blocked &^ hidden; blocked != 0; {
			// Adding its lowest bit clears a mask's lowest run of beams.
			first := bits.TrailingZeros64(blocked)
			carried := blocked + 1<<first
			lost += p.above[first] - p.above[bits.TrailingZeros64(carried)]
			blocked &= carried
		}
		for dimmed := s.dimmed &^ s.blocked &^ hidden; dimmed != 0; dimmed &= dimmed - 1 {
			beam := bits.TrailingZeros64(dimmed) % maxSliceBeams
			lost += p.beams[beam].Weight * (1 - p.shares[s.slot][beam])
		}
		sums[s.sensor] -= lost
	}
}
