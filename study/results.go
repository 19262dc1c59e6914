package study

import (
	"time"

	"gnomon/scene"
	"gnomon/study/spec"
	"gnomon/sun"
)

// Kind is what stops a ray.
type Kind string

// The ground, one of the data's buildings, and the entries of the state's three lists.
const (
	Terrain  Kind = "terrain"
	Building Kind = "building"
	Drawn    Kind = "drawn"
	Tree     Kind = "tree"
	Model    Kind = "model"
)

// Position is in degrees, and metres above sea level.
type Position struct {
	Lon    float64 `json:"lon"`
	Lat    float64 `json:"lat"`
	Height float64 `json:"height"`
}

// Picked is what a ray meets. Its position is a centimetre off the surface.
type Picked struct {
	Position
	// Stored is that position as a spot or a marked point holds it, with its anchor.
	Stored  spec.Location `json:"-"`
	GroundM float64       `json:"ground"`
	// Surface leans by Tilt from the level, and faces Azimuth.
	Surface scene.Surface `json:"surface"`
	Tilt    float64       `json:"tilt"`
	Azimuth float64       `json:"azimuth"`
	Thing   *Thing        `json:"thing"`
}

// Thing stands on the ground.
type Thing struct {
	Kind Kind `json:"kind"`
	// Index is its place in the state's list. One of the data's buildings has that of its edit, or -1.
	Index int    `json:"index"`
	Name  string `json:"name"`
	// HeightM is its own, from its base to its top.
	HeightM float64 `json:"height"`
	Guessed bool    `json:"guessed"`
	// One of the data's buildings has its Outline, and a longitude and latitude Inside it for an edit to name it by.
	Outline [][2]float64 `json:"outline,omitempty"`
	Inside  *[2]float64  `json:"inside,omitempty"`
}

// Report is the sun at one point: at an instant, over a day and, if asked for, over that day's year.
type Report struct {
	Position
	GroundM float64 `json:"ground"`
	Zone    string  `json:"zone"`

	Time time.Time `json:"time"`
	Sun
	Sunlit bool `json:"sunlit"`

	Date     string  `json:"date"`
	SunHours float64 `json:"sunHours"`
	// PossibleHours is the daylight: when the sun is above the level, or seen below it.
	PossibleHours float64    `json:"possibleHours"`
	FirstSun      *time.Time `json:"firstSun"`
	LastSun       *time.Time `json:"lastSun"`
	// Spells and Shades together make up the daylight.
	Spells []Spell `json:"spells"`
	Shades []Shade `json:"shades"`
	Energy Energy  `json:"energy"`

	Year *Year `json:"year,omitempty"`
	Data Data  `json:"data"`

	day     Day
	horizon []float64
	date    sun.Date
	dial    *dial
}

// Sun is azimuth, elevation and apparentElevation.
type Sun = sun.Position

// Spell is some whole minutes.
type Spell struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Shade is a spell in which one thing is the first in the sun's way.
type Shade struct {
	Spell
	Blocker Blocker `json:"blocker"`
}

// Blocker is where the ray towards the sun stops, in the middle of a shade.
type Blocker struct {
	Kind Kind    `json:"kind"`
	Name string  `json:"name"`
	Lon  float64 `json:"lon"`
	Lat  float64 `json:"lat"`
	// HeightM is a thing's own, or the terrain's above sea level.
	HeightM   float64 `json:"height"`
	DistanceM float64 `json:"distance"`
	Guessed   bool    `json:"guessed"`
}

// Energy is what a clear sky gives a panel, in kWh/m², and the share of it that is Lost to shade.
type Energy struct {
	Tilt     float64 `json:"tilt"`
	Azimuth  float64 `json:"azimuth"`
	Shaded   float64 `json:"shaded"`
	Unshaded float64 `json:"unshaded"`
	Lost     float64 `json:"lost"`
}

// Totals are those of a month or a year.
type Totals struct {
	SunHours      float64 `json:"sunHours"`
	PossibleHours float64 `json:"possibleHours"`
	Energy        Energy  `json:"energy"`
}

// Year is a calendar year at a point.
type Year struct {
	Year int `json:"year"`
	Totals
	Months [12]Totals `json:"months"`
	Days   []Day      `json:"days"`
	// Horizon is the skyline's elevation at each degree, clockwise from north.
	Horizon []float64 `json:"horizon"`
	Paths   Paths     `json:"paths"`
}

// Day has its stretches in minutes past midnight on the clock, from 0 to 1440.
type Day struct {
	Date          string   `json:"date"`
	SunHours      float64  `json:"sunHours"`
	PossibleHours float64  `json:"possibleHours"`
	Daylight      [][2]int `json:"daylight"`
	Sun           [][2]int `json:"sun"`

	energy Energy
}

// Paths have the sun's azimuth and apparent elevation every five minutes from one true midnight to the next, while it is up.
type Paths struct {
	June     [][2]float64 `json:"june"`
	Equinox  [][2]float64 `json:"equinox"`
	December [][2]float64 `json:"december"`
	Date     [][2]float64 `json:"date"`
}

// Table is the marked points before and after the proposal.
type Table struct {
	Points []Row `json:"points"`
	// StepMin is the minutes between the instants that were tried.
	StepMin int  `json:"step"`
	Data    Data `json:"data"`

	thresholdHours float64
}

// Row is in mean hours a day. A figure is nil where the point's roof or wall is not there.
type Row struct {
	Name string `json:"name"`
	Position
	Before *float64 `json:"before"`
	After  *float64 `json:"after"`
	Lost   *float64 `json:"lost"`
}

// Plot is an area before and after the proposal.
type Plot struct {
	AreaM2 float64 `json:"area"`
	Before PlotSun `json:"before"`
	After  PlotSun `json:"after"`
	// StepMin is the minutes between the instants at which every point was tried.
	StepMin int  `json:"step"`
	Data    Data `json:"data"`
}

// PlotSun is of the open part of a plot: on the ground, what no building covers.
type PlotSun struct {
	OpenM2 float64 `json:"openArea"`
	// ShadedM2 is at an instant.
	ShadedM2 float64 `json:"shadedArea"`
	// SunnyM2 gets at least the study's threshold, in mean hours a day. Share is its part of the open area.
	SunnyM2   float64 `json:"sunnyArea"`
	Share     float64 `json:"share"`
	MeanHours float64 `json:"meanHours"`
}

// Data says what a result rests on.
type Data struct {
	// CellM is the distance between the ground's samples there.
	CellM float64 `json:"cell"`
	// Coarse says that the ground there is only the coarse globe.
	Coarse bool `json:"coarse"`
	// CoarseBeyondM is the distance to the nearest such ground that a ray to the sun passes low over.
	CoarseBeyondM *float64 `json:"coarseBeyond"`
	// SurfaceModel says that the ground there is a surface model, with trees and buildings blurred into it.
	SurfaceModel bool `json:"surfaceModel"`
	// Elsewhere is nil unless the question lies far from the user's data.
	Elsewhere *Elsewhere `json:"elsewhere"`
	// Buildings counts the data's within 500 m, and Guessed those of them whose heights are guesses.
	Buildings int `json:"buildings"`
	Guessed   int `json:"guessed"`
	// Limits has a sentence for each that applied.
	Limits []string `json:"limits"`
}
