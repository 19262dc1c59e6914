// Package spec says what a study measures. It is separate from package study so that
// the viewer can hold one without linking the ray caster.
package spec

import (
	"slices"
	"time"

	"gnomon/scene"
	"gnomon/sun"
)

// Study is the places whose sun is measured, and the period over which it is counted.
// Its slices and pointers are replaced whole, never changed in place.
type Study struct {
	sun.Period
	// ThresholdHours is the sun a day that counts as enough.
	ThresholdHours float64
	Spot           *Spot
	Points         []MarkedPoint
	Plot           *Plot
}

// NewStudy returns the defaults: a whole day, and no places.
func NewStudy() Study { return Study{Period: sun.WholeDay(), ThresholdHours: 2} }

// SamePlaces reports whether two studies have the same spot, points and plot.
func (s *Study) SamePlaces(other *Study) bool {
	sameSpot := s.Spot == other.Spot || s.Spot != nil && other.Spot != nil && *s.Spot == *other.Spot
	samePlot := s.Plot == other.Plot || s.Plot != nil && other.Plot != nil &&
		s.Plot.On == other.Plot.On && slices.Equal(s.Plot.Outline, other.Plot.Outline)
	return sameSpot && samePlot && slices.Equal(s.Points, other.Points)
}

// Job is a study of a scene. It has no camera.
type Job struct {
	scene.Proposal
	Study
	// Phase is the one that a single answer is about. Tables and plots compare both.
	Phase scene.Phase
	// Instant gives the date, if the period has none.
	Instant time.Time
}

// Spot is the point whose sun is reported. With no height, it is on the topmost surface.
type Spot struct {
	Location
	// A solar panel there leans by Tilt from the level, and faces Azimuth.
	Tilt, Azimuth float64
	// HasAzimuth says that Azimuth was given. Otherwise the panel faces the equator, wherever the spot goes.
	HasAzimuth bool
}

// Equatorward is the azimuth that a panel faces by default.
func Equatorward(lat float64) float64 {
	if lat < 0 {
		return 0
	}
	return 180
}

// MarkedPoint is a row of the table of before and after. With no height, it is on the topmost surface before.
type MarkedPoint struct {
	Name string
	Location
}

// Plot is an area whose sun is reported.
type Plot struct {
	Outline scene.Outline
	On      Level
}

// Level says where a plot lies.
type Level string

// A plot on the ground leaves out what buildings cover. One on roofs takes the topmost surface.
const (
	OnGround Level = "ground"
	OnRoofs  Level = "roofs"
)
