package scene

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
)

const (
	// MinContentZoom is the first zoom whose tiles hold features. In a larger tile, float32 would misplace the walls.
	MinContentZoom = 12
	maxContentZoom = 22

	featuresPerTile    = 1000
	featuresPerCluster = 64
	linksPerTile       = 64
	// A crowded tile keeps only the features that span this share of its width. They show from farther than the rest.
	landmarkShare = 1.0 / 24
	// A cluster is split if its tallest feature stands this far above their mean, since its box would be mostly air.
	towerExcessM = 60
)

// Quadtree is a tileset in memory, which refines by Add. Each feature lies whole in one
// tile, whose box grows to hold it, so no feature is cut or repeated.
type Quadtree map[globe.Address]*Tile

// NewQuadtree sorts features into the tiles at and under an address, by their boxes.
// It reorders the slice, and keeps it.
func NewQuadtree(root globe.Address, features []Feature) Quadtree {
	if len(features) == 0 {
		return Quadtree{root: {Link: Link{Address: root}}}
	}
	q := Quadtree{}
	q.add(root, features)
	return q
}

// Tile is the quadtree's Tileset.
func (q Quadtree) Tile(address globe.Address) *Tile { return q[address] }

// Bytes estimates the memory of all the tiles.
func (q Quadtree) Bytes() (bytes int) {
	for _, tile := range q {
		bytes += tile.Bytes()
	}
	return bytes
}

func (q Quadtree) add(address globe.Address, features []Feature) *Tile {
	tile := &Tile{Link: Link{Address: address}}
	kept := 0
	switch {
	case address.Z < MinContentZoom:
	case len(features) <= featuresPerTile || address.Z == maxContentZoom:
		kept = len(features)
	default:
		landmarkM := landmarkShare * address.WidthM()
		landmarks, _ := partition(features, func(f *Feature) bool { return f.sizeM() >= landmarkM })
		slices.SortFunc(landmarks, func(a, b Feature) int { return cmp.Compare(b.sizeM(), a.sizeM()) })
		kept = min(len(landmarks), featuresPerTile)
	}
	tile.Clusters = Clustered(features[:kept])

	var parts []Bounds
	for i := range tile.Clusters {
		parts = append(parts, tile.Clusters[i].Bounds)
	}
	for i, quadrant := range byQuadrant(address, features[kept:]) {
		if len(quadrant) > 0 {
			parts = append(parts, q.add(address.Child(i), quadrant).Bounds)
		}
	}
	tile.Bounds = Union(features[0].Box.Axes, parts...)
	tile.Links = q.linksFrom(address)
	q[address] = tile
	return tile
}

// Children returns the tiles one level below an address.
func (q Quadtree) Children(address globe.Address) (children []*Tile) {
	for i := range 4 {
		if child := q[address.Child(i)]; child != nil {
			children = append(children, child)
		}
	}
	return children
}

// linksFrom skips tiles that hold no features, which saves the viewer round trips.
func (q Quadtree) linksFrom(address globe.Address) (links []Link) {
	for queue := q.Children(address); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; len(next.Clusters) == 0 && len(links)+len(queue) < linksPerTile {
			queue = append(queue, q.Children(next.Address)...)
		} else {
			links = append(links, next.Link)
		}
	}
	return links
}

// Covers reports whether a world position is under, in or over a prism of a quadtree whose root is the whole Earth.
// A courtyard counts as part of its building.
func (q Quadtree) Covers(world mgl64.Vec3) (covered bool) {
	traversal := Traversal{
		Select: func(bounds *Bounds, _ float64, views globe.ViewMask) globe.ViewMask {
			return views.If(!covered && bounds.Box.DistanceM(&world) < baseSlackM)
		},
		Visit: func(tile *Tile, cluster int, _ globe.ViewMask) {
			for _, f := range tile.Clusters[cluster].Features {
				at := f.Box.Axes.Local(world.Sub(f.Prism.Base.World())).Vec2()
				covered = covered || slices.ContainsFunc(f.Prism.Polygons, func(p Polygon) bool { return p[:1].Holds(at) })
			}
		},
	}
	traversal.Run(q.Tile, 1)
	return covered
}

// Union returns the bounds of several, along some axes.
func Union(axes globe.Frame, parts ...Bounds) Bounds {
	sum := boundsSum{axes: axes}
	for i := range parts {
		sum.add(&parts[i].Box, parts[i].GeometricErrorM, parts[i].TallestM)
	}
	return sum.bounds()
}

// boundsSum grows to hold the bounds that are added to it. There must be at least one.
type boundsSum struct {
	axes globe.Frame
	// low and high are along the axes, from the centre of the first box.
	origin, low, high         mgl64.Vec3
	geometricErrorM, tallestM float64
	isStarted                 bool
}

func (s *boundsSum) add(box *globe.Box, geometricErrorM, tallestM float64) {
	if !s.isStarted {
		s.origin = box.Centre
		s.isStarted = true
	}
	for i, axis := range [...]*mgl64.Vec3{&s.axes.East, &s.axes.North, &s.axes.Up} {
		lowM, highM := box.Span(&s.origin, axis)
		s.low[i] = min(s.low[i], lowM)
		s.high[i] = max(s.high[i], highM)
	}
	s.geometricErrorM = max(s.geometricErrorM, geometricErrorM)
	s.tallestM = max(s.tallestM, tallestM)
}

func (s *boundsSum) bounds() Bounds {
	centre := s.origin.Add(s.axes.World(s.low.Add(s.high).Mul(0.5)))
	box := globe.Box{Centre: centre, Axes: s.axes, HalfM: s.high.Sub(s.low).Mul(0.5)}
	return Bounds{box, s.geometricErrorM, s.tallestM}
}

// byQuadrant groups features by the quadrant of a tile that they are in or beside.
func byQuadrant(address globe.Address, features []Feature) (quadrants [4][]Feature) {
	middle := address.Area().Centre()
	isWest := func(f *Feature) bool { return f.place().Lon < middle.Lon }
	north, south := partition(features, func(f *Feature) bool { return f.place().Lat > middle.Lat })
	quadrants[0], quadrants[1] = partition(north, isWest)
	quadrants[2], quadrants[3] = partition(south, isWest)
	return quadrants
}

// partition moves the features that pass a test to the front. It works in place, since a city may have millions.
func partition(features []Feature, passes func(*Feature) bool) (passed, rest []Feature) {
	count := 0
	for i := range features {
		if passes(&features[i]) {
			features[count], features[i] = features[i], features[count]
			count++
		}
	}
	return features[:count:count], features[count:]
}

// Clustered sorts features into clusters of neighbours. It reorders the slice, and keeps it.
func Clustered(features []Feature) []Cluster {
	if len(features) == 0 {
		return nil
	}
	return appendClusters(nil, features)
}

// appendClusters halves the features along their longer side, until they are few and fill their box.
func appendClusters(clusters []Cluster, features []Feature) []Cluster {
	sum := boundsSum{axes: features[0].Box.Axes}
	var meanM float64
	for i := range features {
		f := &features[i]
		sum.add(&f.Box, f.sizeM(), f.HeightM())
		meanM += f.HeightM() / float64(len(features))
	}
	bounds := sum.bounds()
	if len(features) <= featuresPerCluster && bounds.TallestM-meanM <= towerExcessM {
		return append(clusters, Cluster{Bounds: bounds, Features: features})
	}
	axis := bounds.Box.Axes.East
	if bounds.Box.HalfM[1] > bounds.Box.HalfM[0] {
		axis = bounds.Box.Axes.North
	}
	sortAlong(features, axis)
	half := len(features) / 2
	return appendClusters(appendClusters(clusters, features[:half]), features[half:])
}

// sortAlong sorts indices first, since a feature is large to move.
func sortAlong(features []Feature, axis mgl64.Vec3) {
	type ranked struct {
		alongM float64
		index  int
	}
	order := make([]ranked, len(features))
	for i := range features {
		order[i] = ranked{features[i].Box.Centre.Dot(axis), i}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Compare(a.alongM, b.alongM) })
	// Each swap puts one feature in its place, along the cycles of the permutation.
	for start := range order {
		at := start
		for order[at].index != start {
			from := order[at].index
			features[at], features[from] = features[from], features[at]
			order[at].index = at
			at = from
		}
		order[at].index = at
	}
}
