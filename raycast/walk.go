package raycast

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sync/errgroup"

	"gnomon/globe"
	"gnomon/scene"
)

// Sphere bounds the places that some rays start from.
type Sphere struct {
	Centre  mgl64.Vec3
	RadiusM float64
}

// isReached reports whether buildings in a box, up to some height, are within scene.ReachM of any of the sphere.
func (s *Sphere) isReached(box *globe.Box, heightM float64) bool {
	return box.DistanceM(&s.Centre)-s.RadiusM <= scene.ReachM(heightM)
}

// Walk visits the obstacles whose boxes are wanted. It takes none to be that lies in a box that is not.
func (t *Caster) Walk(wanted func(*globe.Box) bool, visit func(Obstacle)) {
	t.WalkFrom(nil, wanted, visit)
}

// WalkFrom is Walk for rays that start in a sphere. Each tile of a worldwide city is a download, so there it
// takes the nearest first, and leaves out the buildings that do not reach the sphere.
func (t *Caster) WalkFrom(origins *Sphere, wanted func(*globe.Box) bool, visit func(Obstacle)) {
	for i := range t.Added {
		if wanted(t.Added[i].Box) {
			visit(t.Added[i])
		}
	}
	w := walker{tracer: t, wanted: wanted, visit: visit}
	root := t.district(globe.Address{})
	if root != nil && root.Worldwide {
		w.origins = origins
	}
	w.walk(root)
}

// Prefetch asks for several at a time of the districts that WalkFrom would, so that it need not wait for each in turn.
// The city and wanted must be safe for concurrent use.
func (t *Caster) Prefetch(origins *Sphere, wanted func(*globe.Box) bool) {
	const atOnce = 6
	w := walker{origins: origins, wanted: wanted}
	for level := []globe.Address{{}}; len(level) > 0 && t.err == nil; {
		below := make([][]scene.Link, len(level))
		fetches, failed := errgroup.WithContext(context.Background())
		fetches.SetLimit(atOnce)
		for i := 0; i < len(level) && failed.Err() == nil; i++ {
			fetches.Go(func() error {
				district, err := t.city.District(level[i])
				if district != nil {
					below[i] = w.nearestFirst(district.Beyond)
				}
				return err
			})
		}
		t.err = fetches.Wait()
		level = nil
		for _, link := range slices.Concat(below...) {
			level = append(level, link.Address)
		}
	}
}

// Worldwide reports whether the city goes on over the whole Earth.
func (t *Caster) Worldwide() bool {
	root := t.district(globe.Address{})
	return root != nil && root.Worldwide
}

func (t *Caster) district(address globe.Address) (district *scene.District) {
	if t.city != nil && t.err == nil {
		district, t.err = t.city.District(address)
	}
	return district
}

type walker struct {
	tracer *Caster
	// origins is nil where distance does not matter.
	origins *Sphere
	wanted  func(*globe.Box) bool
	visit   func(Obstacle)
}

func (w *walker) enters(box *globe.Box, heightM float64) bool {
	return (w.origins == nil || w.origins.isReached(box, heightM)) && w.wanted(box)
}

func (w *walker) walk(district *scene.District) {
	if district == nil {
		return
	}
	for i := range district.Groups {
		group := &district.Groups[i]
		if w.enters(&group.Box, group.TallestM) {
			w.visitLots(group.Lots)
		}
	}
	for _, child := range district.Children {
		if w.enters(&child.Box, child.TallestM) {
			w.walk(child)
		}
	}
	links := district.Beyond
	if w.origins != nil {
		links = w.nearestFirst(links)
	}
	for i := range links {
		if w.enters(&links[i].Box, links[i].TallestM) {
			w.walk(w.tracer.district(links[i].Address))
		}
	}
}

func (w *walker) visitLots(lots []scene.Lot) {
	for i := range lots {
		lot := &lots[i]
		if !w.enters(&lot.Box, lot.TopM) {
			continue
		}
		obstacle := LotObstacle(lot, 0)
		obstacle.bounded = w.origins != nil
		w.visit(obstacle)
	}
}

// nearestFirst returns the links that are entered for now. What the nearer ones hold may make the rest needless.
func (w *walker) nearestFirst(links []scene.Link) (entered []scene.Link) {
	for i := range links {
		if w.enters(&links[i].Box, links[i].TallestM) {
			entered = append(entered, links[i])
		}
	}
	// Boxes overlap, so their centres tell better than their sides which tile the rays start in.
	slices.SortFunc(entered, func(a, b scene.Link) int {
		return cmp.Compare(a.Box.Centre.Sub(w.origins.Centre).LenSqr(), b.Box.Centre.Sub(w.origins.Centre).LenSqr())
	})
	return entered
}
