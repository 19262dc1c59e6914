package shadows

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const zonesAcross = 8

// zones is a coarse grid over a cascade's map that records where its receivers
// lie. A caster matters only over a zone that has one behind it.
type zones struct {
	x, y    Range
	grid    [zonesAcross * zonesAcross]zone
	nearest float64
}

type zone struct {
	lowestZ, nearestDepthM float64
}

func (z *zones) record(receivers []receiver, box *Bounds, marginM mgl64.Vec2) {
	z.x, z.y, z.nearest = box.X, box.Y, math.MaxFloat64
	for i := range z.grid {
		z.grid[i] = zone{math.MaxFloat64, math.MaxFloat64}
	}
	for i := range receivers {
		r := &receivers[i]
		lowZ, depthM := r.bounds.Z.Low, r.depths.Low
		if depthM < z.nearest {
			z.nearest = depthM
		}
		left, right := zonesOf(r.bounds.X.padded(marginM[0]), z.x)
		bottom, top := zonesOf(r.bounds.Y.padded(marginM[1]), z.y)
		for row := bottom; row <= top; row++ {
			for at := row*zonesAcross + left; at <= row*zonesAcross+right; at++ {
				zone := &z.grid[at]
				if lowZ < zone.lowestZ {
					zone.lowestZ = lowZ
				}
				if depthM < zone.nearestDepthM {
					zone.nearestDepthM = depthM
				}
			}
		}
	}
}

// nearestBehind returns the least view depth in the zones under a caster that have a receiver behind it.
func (z *zones) nearestBehind(x, y Range, highZ float64) (depthM float64, found bool) {
	left, right := zonesOf(x, z.x)
	bottom, top := zonesOf(y, z.y)
	if (right-left+1)*(top-bottom+1) > len(z.grid)/2 {
		return z.nearest, true // so large a caster is split before it is drawn
	}
	depthM = math.MaxFloat64
	for row := bottom; row <= top; row++ {
		for at := row*zonesAcross + left; at <= row*zonesAcross+right; at++ {
			if zone := &z.grid[at]; zone.lowestZ <= highZ && zone.nearestDepthM < depthM {
				depthM, found = zone.nearestDepthM, true
			}
		}
	}
	return depthM, found
}

func zonesOf(part, whole Range) (first, last int) {
	part, perM := part.intersection(whole), zonesAcross/whole.Length()
	return int((part.Low - whole.Low) * perM), min(int((part.High-whole.Low)*perM), zonesAcross-1)
}
