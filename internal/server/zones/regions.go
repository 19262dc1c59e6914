package zones

import (
	"slices"
	"strings"
	"sync"

	"github.com/paulmach/orb"
	boundaries "github.com/ringsaturn/tzf-rel-lite"
	tzf "github.com/ringsaturn/tzf/gen/go/tzf/v1"
	"github.com/twpayne/go-polyline"
	"google.golang.org/protobuf/proto"
)

// region is one polygon of a zone: its outline and its holes, each a closed ring of longitudes and latitudes.
type region struct {
	zone  string
	bound orb.Bound
	rings [][][2]float32
}

// regions decodes tzf's boundaries on first use. Its own finders answer faster, but the exact one takes many times the
// memory, and the small one has no answer near a border.
var regions = sync.OnceValue(func() []region {
	var packed tzf.CompressedTimezones
	if err := proto.Unmarshal(boundaries.LiteCompressData, &packed); err != nil {
		panic(err) // the data is embedded in the binary
	}
	var land, sea []region
	for _, zone := range packed.Timezones {
		for _, polygon := range zone.Data {
			if r := decodeRegion(zone.Name, polygon); strings.HasPrefix(zone.Name, "Etc/") {
				sea = append(sea, r)
			} else {
				land = append(land, r)
			}
		}
	}
	// Where regions overlap, the first wins: land over sea, and then by name, which gives Xinjiang its official time.
	return slices.Concat(land, sea)
})

func decodeRegion(zone string, polygon *tzf.CompressedPolygon) region {
	r := region{zone: zone, bound: orb.Bound{Min: orb.Point{180, 90}, Max: orb.Point{-180, -90}}}
	for _, packed := range append(polygon.Holes, polygon) {
		flat := make([]float64, 0, len(packed.Points)/2)
		flat, _, _ = polyline.Codec{Dim: 2, Scale: 1e5}.DecodeFlatCoords(flat, packed.Points) // tested against tzf
		ring := make([][2]float32, len(flat)/2)
		for i := range ring {
			ring[i] = [2]float32{float32(flat[2*i]), float32(flat[2*i+1])}
			r.bound = r.bound.Extend(orb.Point{float64(ring[i][0]), float64(ring[i][1])})
		}
		r.rings = append(r.rings, ring)
	}
	return r
}

// contains applies the even-odd rule to a ray due east from a place.
func (r *region) contains(lon, lat float64) (inside bool) {
	if !r.bound.Contains(orb.Point{lon, lat}) {
		return false
	}
	for _, ring := range r.rings {
		for i := 1; i < len(ring); i++ {
			fromLat, toLat := float64(ring[i-1][1]), float64(ring[i][1])
			if (fromLat > lat) != (toLat > lat) {
				fromLon, toLon := float64(ring[i-1][0]), float64(ring[i][0])
				inside = inside != (lon < fromLon+(toLon-fromLon)*(lat-fromLat)/(toLat-fromLat))
			}
		}
	}
	return inside
}
