package render

import (
	"slices"

	"gnomon/globe"
	"gnomon/globe/terrain"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/shadows"
)

// The G-buffer and the shadow maps are kept for as long as all that they were drawn from stays the same. So a frame
// that reuses them equals one that does not.

// lastList is the last list of some kind. Holding its pointers keeps their addresses from being used again.
type lastList[T comparable] []T

// replace remembers a list, and clears same unless the last one was equal.
func (l *lastList[T]) replace(next []T, same *bool) {
	if !slices.Equal(*l, next) {
		clear(*l)
		*l = append((*l)[:0], next...)
		*same = false
	}
}

// lastSelection is what some views last drew.
type lastSelection struct {
	patches  [globe.MaxViews]lastList[terrain.Selected]
	clusters [globe.MaxViews]lastList[SelectedCluster]
	// exact says that every mesh was the one asked for, under lodBias.
	exact   bool
	lodBias terrain.GeometricError
}

func (l *lastSelection) replace(next *Selection, r *Renderer, same *bool) {
	for view := range globe.MaxViews {
		l.patches[view].replace(next.Patches[view], same)
		l.clusters[view].replace(next.Clusters[view], same)
	}
	exact := r.staged == Exact
	*same = *same && l.exact && exact && l.lodBias == r.lodBias
	l.exact, l.lodBias = exact, r.lodBias
}

// lastGBuffer is what the G-buffer was drawn from.
type lastGBuffer struct {
	lastSelection
	gbufferSettings
	imagery, overlays lastList[*Texture]
	rugged            lastList[bool]
}

type gbufferSettings struct {
	view              globe.View
	widthPx, heightPx int
	// treesDay is the day that trees are drawn for, if they are drawn in leaf.
	treesDay scene.YearDay
	leafless bool
}

// keepsGBuffer reports whether the G-buffer already holds the staged frame. If not, the caller must draw it.
func (r *Renderer) keepsGBuffer() bool {
	frame, last := r.frame, &r.lastGBuffer
	settings := gbufferSettings{view: *frame.View, widthPx: frame.WidthPx, heightPx: frame.HeightPx}
	if !r.gpu.Trees.Empty() {
		settings.leafless = frame.Mode == state.Hours
		if !settings.leafless {
			settings.treesDay = frame.Day
		}
	}
	same := settings == last.gbufferSettings
	last.gbufferSettings = settings
	last.replace(&frame.Visible, r, &same)
	last.imagery.replace(frame.Imagery, &same)
	last.overlays.replace(frame.Overlays, &same)
	last.rugged.replace(r.rugged, &same)
	return same
}

// lastMaps is what a shadow view's maps were drawn from.
type lastMaps struct {
	lastSelection
	mapSettings
	cascades lastList[shadows.Cascade]
}

type mapSettings struct {
	view     globe.View
	light    shadows.Light
	settings shadows.Settings
}

// keepsMaps is keepsGBuffer for the maps of a shadow view. Only those that are plainly drawn are kept.
func (r *Renderer) keepsMaps(index int) bool {
	sun, last := &r.frame.ShadowViews[index], &r.views[index].lastMaps
	if !sun.Used || sun.Cascades.Settings.Technique.Descriptor().Layout != shadows.Cascaded {
		*last = lastMaps{}
		return false
	}
	setup := &sun.Cascades
	settings := mapSettings{*setup.View(), setup.Light, setup.Settings}
	same := settings == last.mapSettings
	last.mapSettings = settings
	last.replace(&sun.Casters, r, &same)
	last.cascades.replace(setup.Cascades, &same)
	return same
}

// KeepNothing has the next frame drawn whole. A frame that raised an error may have drawn none of its passes.
func (r *Renderer) KeepNothing() {
	r.lastGBuffer = lastGBuffer{}
	for i := range r.views {
		r.views[i].lastMaps = lastMaps{}
	}
}
