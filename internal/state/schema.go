package state

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"gnomon/globe"
	"gnomon/scene"
	"gnomon/shadows"
	"gnomon/study/spec"
	"gnomon/sun"
)

// The schema: each field's name, unit, range, choices and default. The JSON form, links, scene files, error
// messages and the page's TypeScript (tools/schema) all follow from it. To add a field, add it to its Go type
// and to its record here.

// The limits of a state.
const (
	MaxModels    = 256
	MaxLights    = 16
	MaxBuildings = 2000
	MaxTrees     = 2000
	MaxEdits     = 500
	MaxPoints    = 200
	MaxStops     = 200
	MaxCorners   = 1000
	MaxDays      = 366
	MaxNameBytes = spec.MaxNameBytes
	// HighestEyeM limits the camera's height.
	HighestEyeM = 1e8

	// maxOutlineM keeps an outline small enough to be treated as flat.
	maxOutlineM  = 5000
	maxHoles     = 100
	maxBuildingM = 2000
	maxPositionM = 100_000
	maxBias      = 1000
	maxMagnitude = 1e15
)

// The units that several fields have.
const (
	metres   = "metres"
	degrees  = "degrees"
	minutes  = "minutes"
	unitless = ""
)

// Schema describes the state. Each field is bound to its default.
func Schema() Field { return object("", "State", new(New(time.Time{})).record()) }

// New returns the defaults: the whole Earth at an instant.
func New(instant time.Time) State {
	s := State{Study: spec.NewStudy(), View: View{
		Camera:        globe.Camera{Place: globe.Place{Lat: 20, Height: 2e7}, Pitch: -90},
		FOV:           60,
		Mode:          Shaded,
		Shadows:       shadows.DefaultSettings(),
		Divider:       0.5,
		ShowsProposal: true,
	}}
	s.SetInstant(instant.UTC())
	return s
}

// The sun comes after the camera and the time, since it takes its defaults from them.
func (s *State) record() record {
	tour := object("tour", "Tour", tourRecord(&s.Tour))
	tour.linkJSON = tour.Get
	return record{
		object("camera", "Camera", cameraRecord(&s.Camera)),
		number("fov", &s.FOV, degrees, 1, 150),
		instant("time", &s.Time, &s.Instant),
		object("sun", "Sun", sunRecord(&s.Sun)).orNull(&s.Sun.Placed, s.resetSun),
		choice("view", &s.Mode, Shaded, Hours, Lost, Mask, Errors, Texels, Cascades, Maps, Frusta),
		object("shadows", "Shadows", shadowRecord(&s.Shadows)),
		object("compare", "Shadows", shadowRecord(&s.Compare)).orNull(&s.Comparing, s.resetCompare),
		number("divider", &s.Divider, unitless, 0, 1),
		list("models", "Model", &s.Models, MaxModels, scene.NewModel, modelRecord),
		list("lights", "Light", &s.Lights, MaxLights, newLight, lightRecord),
		flag("proposal", &s.ShowsProposal),
		list("buildings", "Building", &s.Buildings, MaxBuildings, newBuilding, buildingRecord),
		list("trees", "Tree", &s.Trees, MaxTrees, newTree, treeRecord),
		list("edits", "Edit", &s.Edits, MaxEdits, zero, editRecord),
		pointer("plan", "Plan", &s.Plan, Plan{WidthM: 100, Opacity: 0.85}, planRecord),
		object("study", "Study", periodRecord(&s.Study)),
		spotField(&s.Spot),
		list("points", "MarkedPoint", &s.Points, MaxPoints, zero, markedPointRecord),
		pointer("plot", "Plot", &s.Plot, spec.Plot{On: spec.OnGround}, plotRecord),
		tour,
	}
}

// The view.

func cameraRecord(c *globe.Camera) record {
	return record{
		angle("lon", &c.Lon, -180),
		number("lat", &c.Lat, degrees, -90, 90),
		number("height", &c.Height, metres, globe.LowestGroundM, HighestEyeM),
		angle("heading", &c.Heading, 0),
		number("pitch", &c.Pitch, degrees, -90, 90),
	}
}

func sunRecord(s *PlacedSun) record {
	return record{angle("azimuth", &s.Azimuth, 0), number("elevation", &s.Elevation, degrees, -90, 90)}
}

// resetSun starts a placed sun where the time has it, so that one of its angles can be given alone.
func (s *State) resetSun() {
	if !s.Sun.Placed {
		s.Sun = PlacedSun{}
		return
	}
	position := sun.At(s.Instant, s.Camera.Place)
	s.Sun = PlacedSun{true, position.Azimuth, position.ApparentElevation}
}

func (s *State) resetCompare() {
	s.Compare = shadows.Settings{}
	if s.Comparing {
		s.Compare = shadows.DefaultSettings()
	}
}

func shadowRecord(s *shadows.Settings) record {
	return record{
		choice("technique", &s.Technique, shadows.Techniques()...),
		choice("filter", &s.Filter,
			shadows.Hard, shadows.Linear, shadows.PCF4, shadows.PCF16, shadows.VSM, shadows.PCSS),
		choice("prefilter", &s.Prefilter, shadows.Mipmap, shadows.Gaussian, shadows.SummedArea),
		number("bleed", &s.Bleed, unitless, 0, 0.95),
		flag("soft", &s.Soft),
		splitsField(s),
		number("lambda", &s.Lambda, unitless, 0, 1),
		number("cascades", &s.Cascades, unitless, 1, shadows.MaxCascades),
		number("mapSize", &s.MapSize, "texels", 256, 4096),
		depthBitsField(&s.DepthBits),
		flag("fit", &s.Fit),
		choice("faces", &s.Faces, shadows.FilterFaces, shadows.BackFaces, shadows.FrontFaces),
		choice("ground", &s.Ground, shadows.AutoGround, shadows.MeshGround),
		number("constantBias", &s.Bias.Constant, unitless, 0, maxBias),
		number("slopeBias", &s.Bias.Slope, unitless, 0, maxBias),
		number("normalBias", &s.Bias.Normal, unitless, 0, maxBias),
		number("planeBias", &s.Bias.Plane, unitless, 0, 1),
		flag("normalShading", &s.NormalShading),
		number("darkness", &s.Darkness, unitless, 0, 1),
		number("maxDistance", &s.MaxDistanceM, metres, 0, HighestEyeM),
		shadowMode("terrain", &s.Terrain),
		shadowMode("buildings", &s.Buildings),
	}
}

func shadowMode(name string, to *scene.ShadowMode) Field {
	return choice(name, to, scene.CastAndReceive, scene.CastOnly, scene.ReceiveOnly, scene.NoShadows)
}

func depthBitsField(to *int) Field {
	f := Field{Name: "depthBits", Choices: []string{"16", "24", "32"}}
	return checked(f, to, "16, 24 or 32", func(value any) (int, bool) {
		bits, _ := value.(float64)
		return int(bits), slices.Contains(f.Choices, decimal(bits))
	}, func(bits int) any { return float64(bits) })
}

// splitsField is the name of a split scheme, or a list of distances.
func splitsField(s *shadows.Settings) Field {
	scheme := choice("splits", &s.Splits,
		shadows.Auto, shadows.Uniform, shadows.Logarithmic, shadows.Midway, shadows.Blend)
	f := scheme
	f.Type = "number[]"
	f.Get = func() any {
		if s.Splits != shadows.Explicit {
			return scheme.Get()
		}
		return slices.DeleteFunc(each(s.DistancesM[:], same), func(distanceM any) bool { return distanceM == 0.0 })
	}
	f.set = func(path string, value any) error {
		clear(s.DistancesM[:])
		if scheme.set(path, value) == nil {
			return nil
		}
		s.Splits = shadows.Explicit
		distances, _ := value.([]any)
		good := len(distances) > 0 && len(distances) <= len(s.DistancesM)
		minM := 0.1
		for i := 0; good && i < len(distances); i++ {
			s.DistancesM[i], good = within(distances[i], minM, HighestEyeM)
			minM = s.DistancesM[i] + 0.001
		}
		if !good {
			return mustBe(path, "one of "+strings.Join(scheme.Choices, ", ")+
				", or a rising list of 1 to "+strconv.Itoa(len(s.DistancesM))+" distances from 0.1 m")
		}
		return nil
	}
	return f
}

// The scene.

// located puts a required longitude and latitude before some other fields.
func located(lon, lat *float64, others ...Field) record {
	coordinates := record{angle("lon", lon, -180), number("lat", lat, degrees, -90, 90)}
	return append(coordinates.requireAll(true), others...)
}

// positioned puts a position before some other fields. A null height is on the ground.
func positioned(p *scene.Position, others ...Field) record {
	height := number("height", &p.Height, metres, globe.LowestGroundM, maxPositionM)
	return append(located(&p.Lon, &p.Lat,
		height.orNull(&p.HasHeight, func() { p.Height = 0 }),
		number("above", &p.AboveM, metres, -maxPositionM, maxPositionM),
	), others...)
}

func modelRecord(m *scene.Model) record {
	return append(record{address("url", &m.URL, "a .gltf or .glb file").required()}, positioned(&m.Position,
		angle("heading", &m.Heading, 0),
		number("scale", &m.Scale, unitless, 1e-4, 1e4).orNull(&m.HasScale, func() { m.Scale = 1 }),
		choice("up", &m.Up, scene.YUp, scene.ZUp),
		choice("origin", &m.Origin, scene.OriginAuto, scene.OriginFile, scene.OriginBase),
		shadowMode("shadows", &m.Shadows),
		flag("existing", &m.Existing),
	)...)
}

func newLight() Light {
	return Light{Type: Point, Pitch: -90, Angle: 60, Colour: [3]uint8{255, 217, 160}, IntensityCd: 3000, RangeM: 60}
}

func lightRecord(l *Light) record {
	return append(record{choice("type", &l.Type, Point, Spot)}, positioned(&l.Position,
		angle("heading", &l.Heading, 0),
		number("pitch", &l.Pitch, degrees, -90, 90),
		number("angle", &l.Angle, degrees, 1, 150),
		colour("color", &l.Colour),
		number("intensity", &l.IntensityCd, "candelas", 0, 1e9),
		number("range", &l.RangeM, metres, 1, 2000),
	)...)
}

func newBuilding() scene.Footprint {
	roof := &scene.Roof{Shape: scene.Flat, HeightM: 3}
	return scene.Footprint{Polygons: []scene.Polygon{{nil}}, HeightM: 9, Roof: roof}
}

func buildingRecord(b *scene.Footprint) record {
	return record{
		text("name", &b.Name, MaxNameBytes),
		outline("footprint", &b.Polygons[0][0]),
		holes("holes", &b.Polygons[0]),
		number("height", &b.HeightM, metres, 0.1, maxBuildingM),
		number("minHeight", &b.MinHeightM, metres, 0, maxBuildingM).then(func(path string) error {
			if b.MinHeightM >= b.HeightM {
				return mustBe(path, "less than the height")
			}
			return nil
		}),
		choice("roof", &b.Roof.Shape, scene.Flat, scene.Shed, scene.Gable),
		number("roofHeight", &b.Roof.HeightM, metres, 0, maxBuildingM),
		angle("roofHeading", &b.Roof.Heading, 0).orNull(&b.Roof.HasHeading, func() { b.Roof.Heading = 0 }),
		flag("existing", &b.Existing),
	}
}

func newTree() scene.Tree { return scene.Tree{HeightM: 10, WidthM: 6} }

func treeRecord(t *scene.Tree) record {
	return located(&t.Lon, &t.Lat,
		text("name", &t.Name, MaxNameBytes),
		number("height", &t.HeightM, metres, 0.5, 150),
		number("width", &t.WidthM, metres, 0.5, 100),
		number("crownBase", &t.CrownBaseM, metres, 0, 150).orNull(&t.HasCrownBase, func() { t.CrownBaseM = 0 }),
		enumerated("shape", &t.Shape, "ellipsoid", "cone", "column"),
		enumerated("foliage", &t.Foliage, "opaque", "evergreen", "deciduous"),
		yearDay("leafFrom", &t.Season.First),
		yearDay("leafTo", &t.Season.Last),
		flag("existing", &t.Existing),
	)
}

func editRecord(e *scene.Edit) record {
	return located(&e.Lon, &e.Lat,
		flag("hidden", &e.Hidden),
		number("height", &e.HeightM, metres, 0.1, maxBuildingM).orNull(&e.HasHeight, func() { e.HeightM = 0 }),
	)
}

func planRecord(p *Plan) record {
	return located(&p.Lon, &p.Lat,
		address("url", &p.URL, "a picture").required(),
		number("width", &p.WidthM, metres, 1, maxOutlineM),
		angle("heading", &p.Heading, 0),
		number("opacity", &p.Opacity, unitless, 0, 1),
	)
}

// The study.

func periodRecord(s *spec.Study) record {
	return record{
		date("from", &s.From),
		date("to", &s.To),
		timeOfDay("start", &s.StartMin),
		timeOfDay("end", &s.EndMin),
		choice("clock", &s.Clock, sun.CivilClock, sun.SolarClock),
		number("step", &s.StepMin, minutes, 1, 120),
		number("minSpell", &s.MinSpellMin, minutes, 0, 240),
		number("minElevation", &s.MinElevation, degrees, 0, 89),
		number("threshold", &s.ThresholdHours, "hours", 0, 24),
	}
}

func locationRecord(l *spec.Location) record { return positioned(&l.Position, anchorField(&l.On)) }

// A spot's azimuth is set to null to face the equator, and then reads as the degrees that this gives.
func spotRecord(s *spec.Spot) record {
	given := angle("azimuth", &s.Azimuth, 0)
	azimuth := given.orNull(&s.HasAzimuth, func() {})
	azimuth.Get = given.Get
	return append(locationRecord(&s.Location), number("tilt", &s.Tilt, degrees, 0, 90), azimuth)
}

// spotField keeps a null azimuth in a link.
func spotField(to **spec.Spot) Field {
	f := pointer("spot", "Spot", to, spec.Spot{}, spotRecord)
	f.linkJSON = func() any {
		value := f.Get()
		if *to != nil && !(*to).HasAzimuth {
			value.(Fields)["azimuth"] = nil
		}
		return value
	}
	return f
}

func markedPointRecord(p *spec.MarkedPoint) record {
	return append(record{text("name", &p.Name, MaxNameBytes)}, locationRecord(&p.Location)...)
}

func anchorRecord(a *spec.Anchor) record {
	return record{
		choice("surface", &a.Surface, scene.RoofSurface, scene.WallSurface).required(),
		choice("kind", &a.Kind, scene.KindBuilding, scene.KindDrawn, scene.KindTree, scene.KindModel).required(),
		vector("picked", &a.Picked).required(),
		text("name", &a.Name, MaxNameBytes),
		number("index", &a.Index, unitless, 0, math.MaxInt32),
		number("count", &a.Count, unitless, 0, math.MaxInt32),
		number("size", &a.SizeM, metres, 0, maxMagnitude),
		number("wall", &a.Wall, unitless, 0, math.MaxInt32),
		vector("at", &a.At),
		vector("normal", &a.Normal),
	}
}

// anchorField is replaced whole, not merged. It stores null as the zero anchor.
func anchorField(to *spec.Anchor) Field {
	reset := func() { *to = spec.Anchor{} }
	defaults := func() []Field { return anchorRecord(new(spec.Anchor)) }
	return Field{
		Name: "on", Type: "Anchor", Sparse: true, Members: defaults,
		Get: func() any { return anchorRecord(to).valuesOver(defaults()) },
		set: func(path string, value any) error {
			reset()
			return anchorRecord(to).set(path, value)
		},
	}.orNull(new(*to != spec.Anchor{}), reset)
}

func plotRecord(p *spec.Plot) record {
	return record{outline("outline", &p.Outline), choice("on", &p.On, spec.OnGround, spec.OnRoofs)}
}

// The tour.

func tourRecord(t *Tour) record {
	return record{
		address("narration", &t.Narration, "an MP3 file").orNull(new(t.Narration != ""), func() { t.Narration = "" }),
		list("stops", "Stop", &t.Stops, MaxStops, newStop, stopRecord).then(func(string) error {
			sort.SliceStable(t.Stops, func(i, j int) bool { return t.Stops[i].AtS < t.Stops[j].AtS })
			return nil
		}),
	}
}

func newStop() Stop { return Stop{Proposal: true} }

func stopRecord(s *Stop) record {
	return record{
		number("at", &s.AtS, "seconds", 0, 86400).required(),
		object("camera", "Camera", cameraRecord(&s.Camera).requireAll(true)).required(),
		instant("time", &s.Time, &s.Instant).required(),
		flag("proposal", &s.Proposal),
		text("caption", &s.Caption, 2000),
	}
}
