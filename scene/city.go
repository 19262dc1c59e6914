package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// FirstMeshZoom is the first with buildings. Above it tiles hold only links: float32 would misplace their walls.
	FirstMeshZoom = 12
	lastZoom      = 22

	// The bases of two drawings of one building differ by less than this.
	baseSlackM = 100

	buildingsPerTile = 1000
	linksPerTile     = 64
	// A crowded tile keeps only buildings of this share of its width and more,
	// which show from farther than the rest.
	landmarkShare = 1.0 / 24
)

// District is a node in a quadtree of buildings. Each building lies whole in one
// district, whose volume grows to hold it, so none is cut or doubled.
type District struct {
	Link
	Groups   []Group
	Children []*District
	// Beyond links to districts that are made only when asked for.
	Beyond []Link
	// Worldwide says that the buildings go on over the whole Earth.
	Worldwide bool
}

// NewCity sorts buildings into districts under an address, and returns the one at it.
func NewCity(address globe.Address, buildings []Building) *District {
	lots := make([]Lot, len(buildings))
	for i := range buildings {
		lots[i] = Lot{&buildings[i], buildings[i].Box()}
	}
	slices.SortStableFunc(lots, func(a, b Lot) int { return cmp.Compare(b.sizeM(), a.sizeM()) })
	if len(lots) == 0 {
		return &District{Link: Link{Address: address}}
	}
	return newDistrict(address, lots, make([]Lot, len(lots)))
}

// newDistrict takes lots with the largest first, and as many spare.
func newDistrict(address globe.Address, lots, spare []Lot) *District {
	d := &District{Link: Link{Address: address, Volume: Volume{LargestM: lots[0].sizeM()}}}
	kept, landmarkM := 0, landmarkShare*address.WidthM()
	switch {
	case address.Z < FirstMeshZoom:
	case len(lots) <= buildingsPerTile || address.Z == lastZoom:
		kept = len(lots)
	default:
		for kept < buildingsPerTile && lots[kept].sizeM() >= landmarkM {
			kept++
		}
	}
	if kept > 0 {
		d.Groups = appendGroups(nil, lots[:kept])
	}

	var corners []mgl64.Vec3
	for i := range d.Groups {
		corners = appendCorners(corners, &d.Groups[i].Box)
		d.TallestM = max(d.TallestM, d.Groups[i].TallestM)
	}
	for i, quadrant := range quarter(address, lots[kept:], spare) {
		if len(quadrant) > 0 {
			child := newDistrict(address.Child(i), quadrant, spare)
			d.Children, corners = append(d.Children, child), appendCorners(corners, &child.Box)
			d.TallestM = max(d.TallestM, child.TallestM)
		}
	}
	d.Box = globe.BoxAround(lots[0].Box.Axes, corners)
	return d
}

// quarter sorts lots by the quadrant of a tile that they are in or beside, keeping their order within each.
func quarter(address globe.Address, lots, spare []Lot) (quadrants [4][]Lot) {
	middle := address.Area().Centre()
	quadrantOf := func(lot *Lot) (quadrant int) {
		if lot.Base.Lon >= middle.Lon {
			quadrant++
		}
		if lot.Base.Lat <= middle.Lat {
			quadrant += 2
		}
		return quadrant
	}
	var counts [4]int
	for i := range lots {
		counts[quadrantOf(&lots[i])]++
	}
	if most := slices.Max(counts[:]); most == len(lots) {
		quadrants[slices.Index(counts[:], most)] = lots
		return quadrants
	}
	spare = spare[:copy(spare, lots)]
	for i, count := range counts {
		quadrants[i], lots = lots[:0:count], lots[count:]
	}
	for i := range spare {
		quadrant := &quadrants[quadrantOf(&spare[i])]
		*quadrant = append(*quadrant, spare[i])
	}
	return quadrants
}

// Bytes returns about the memory that a district holds.
func (d *District) Bytes() (bytes int) {
	const buildingBytes = 500 // for one of a few corners
	if d == nil {
		return 0
	}
	for i := range d.Groups {
		bytes += buildingBytes * len(d.Groups[i].Lots)
	}
	for _, child := range d.Children {
		bytes += child.Bytes()
	}
	return bytes + buildingBytes*len(d.Beyond)
}

// Find returns the district at an address below this one, or nil.
func (d *District) Find(address globe.Address) *District {
	if d.Address == address {
		return d
	}
	for _, child := range d.Children {
		if child.Address.Z <= address.Z && child.Address == address.Ancestor(child.Address.Z) {
			return child.Find(address)
		}
	}
	return nil
}

// Covers reports whether a world position is under, in or over one of the district's buildings, or of those below it.
func (d *District) Covers(world mgl64.Vec3) bool {
	for i := range d.Groups {
		for j := 0; j < len(d.Groups[i].Lots) && d.Groups[i].Box.DistanceM(&world) < baseSlackM; j++ {
			lot := &d.Groups[i].Lots[j]
			at := lot.Box.Axes.Local(world.Sub(lot.Base.World())).Vec2()
			if slices.ContainsFunc(lot.Polygons, func(polygon Polygon) bool { return polygon[:1].Holds(at) }) {
				return true
			}
		}
	}
	return slices.ContainsFunc(d.Children, func(child *District) bool { return child.Box.DistanceM(&world) < baseSlackM && child.Covers(world) })
}

// links names the districts below, passing over empty ones to save round trips.
func (d *District) links() []Link {
	links := slices.Clone(d.Beyond)
	for queue := slices.Clone(d.Children); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; len(next.Groups) == 0 && len(links)+len(queue) < linksPerTile {
			queue = append(queue, next.Children...)
		} else {
			links = append(links, next.Link)
		}
	}
	return links
}
