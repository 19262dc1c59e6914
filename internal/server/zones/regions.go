package zones

import (
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	boundaries "github.com/ringsaturn/tzf-rel-lite"
	"google.golang.org/protobuf/encoding/protowire"
)

// The boundaries are tzf's CompressedTimezones, a protocol buffer with these fields. They are read where they lie in
// the binary: its own finders take many times the memory, or have no answer near a border.
const (
	zonesField               = 2
	polygonsField, nameField = 1, 2
	outlineField, holesField = 1, 2
	stepsPerDegree           = 1e5
)

// ring is a closed ring in Google's encoded polyline format.
type ring []byte

// region is one polygon of a zone.
type region struct {
	zone string
	// rings has the outline, and then its holes.
	rings []ring
	// bounds returns the outline's south-western and north-eastern corners. They are found when first needed.
	bounds func() (low, high [2]float64)
}

var regions = sync.OnceValue(func() []region {
	var land, sea []region
	for _, zone := range fields(boundaries.LiteCompressData, zonesField) {
		name := string(fields(zone, nameField)[0])
		for _, polygon := range fields(zone, polygonsField) {
			if r := newRegion(name, polygon); strings.HasPrefix(name, "Etc/") {
				sea = append(sea, r)
			} else {
				land = append(land, r)
			}
		}
	}
	// Where regions overlap, the first wins: land over sea, and then by name, which gives Xinjiang its official time.
	return slices.Concat(land, sea)
})

// fields returns the values of a message's length-delimited field, without copying them.
func fields(message []byte, wanted protowire.Number) (values [][]byte) {
	for len(message) > 0 {
		number, kind, tagBytes := protowire.ConsumeTag(message) // it is embedded, and tested against tzf
		message = message[tagBytes:]
		if number == wanted {
			value, _ := protowire.ConsumeBytes(message)
			values = append(values, value)
		}
		message = message[protowire.ConsumeFieldValue(number, kind, message):]
	}
	return values
}

func newRegion(zone string, polygon []byte) region {
	var rings []ring
	for _, each := range slices.Concat([][]byte{polygon}, fields(polygon, holesField)) {
		rings = append(rings, fields(each, outlineField)[0])
	}
	return region{zone, rings, sync.OnceValues(rings[0].bounds)}
}

// corners yields each longitude and latitude.
func (r ring) corners() iter.Seq2[float64, float64] {
	return func(yield func(lon, lat float64) bool) {
		var lonSteps, latSteps, change int
		for rest := r; len(rest) > 0; {
			change, rest = rest.next()
			lonSteps += change
			change, rest = rest.next()
			latSteps += change
			if !yield(degrees(lonSteps), degrees(latSteps)) {
				return
			}
		}
	}
}

// degrees rounds as tzf does, so that both put a border in the same place.
func degrees(steps int) float64 { return float64(float32(float64(steps) * (1 / stepsPerDegree))) }

// next takes a zigzag number off the front. Each byte, less 63, has five of its bits, and a sixth if more follow.
func (r ring) next() (number int, rest ring) {
	for i := 0; ; i++ {
		digit := int(r[i]) - 63
		number |= digit & 31 << (5 * i & 63)
		if digit < 32 {
			return number>>1 ^ -(number & 1), r[i+1:]
		}
	}
}

func (r ring) bounds() (low, high [2]float64) {
	low = [2]float64{180, 90}
	high = [2]float64{-180, -90}
	for lon, lat := range r.corners() {
		for axis, value := range [...]float64{lon, lat} {
			if value < low[axis] {
				low[axis] = value
			}
			if value > high[axis] {
				high[axis] = value
			}
		}
	}
	return low, high
}

// contains applies the even-odd rule to a ray due east from a place.
func (r *region) contains(lon, lat float64) (inside bool) {
	if low, high := r.bounds(); lon < low[0] || lon > high[0] || lat < low[1] || lat > high[1] {
		return false
	}
	for _, each := range r.rings {
		fromLon, fromLat := math.NaN(), math.NaN() // no edge leads to the first corner
		for toLon, toLat := range each.corners() {
			if (fromLat > lat) != (toLat > lat) {
				inside = inside != (lon < fromLon+(toLon-fromLon)*(lat-fromLat)/(toLat-fromLat))
			}
			fromLon, fromLat = toLon, toLat
		}
	}
	return inside
}
