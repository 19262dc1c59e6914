package main

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"gnomon/globe"
	"gnomon/internal/state"
	"gnomon/scene"
	"gnomon/study"
	"gnomon/study/spec"
	"gnomon/sun"
)

// What one job loads is kept for the next.
var (
	world  *study.World
	models = map[scene.ModelSource]*scene.Mesh{}
)

func (j *job) study(question string) (any, error) {
	var fields any
	_ = json.Unmarshal([]byte(j.State), &fields) // Merged refuses nothing at all
	s, err := state.New(time.Now()).Merged(fields)
	if err != nil {
		return nil, err
	}
	named := host.Call("zoneNamed", j.Zone)
	zone := sun.Zone{Name: j.Zone, OffsetS: func(unixS int64) int { return named.Call("offsetS", unixS).Int() }}
	if world == nil {
		query := "?v=" + j.Version
		world = new(study.Remote(func(path string) ([]byte, error) { return bytesOf(await(host.Call("tile", path+query))) }))
	}
	maps.DeleteFunc(models, func(source scene.ModelSource, _ *scene.Mesh) bool {
		return !slices.ContainsFunc(s.Models, func(m scene.Model) bool { return m.Source() == source })
	})
	asked, err := study.New(context.Background(), *world, s.Job(), j.heldModel, zone)
	if err != nil {
		return nil, err
	}
	asked.Coverage = j.Coverage
	switch question {
	case "pick":
		return j.pick(asked)
	case "resolve":
		return j.resolve(asked)
	case "point", "horizon":
		return j.point(asked, s.Instant, question == "horizon")
	case "table":
		table, err := asked.Table(j.progress())
		return state.Fields{"table": table, "csv": string(table.CSV())}, err
	default:
		return asked.Plot(s.Instant, j.progress())
	}
}

func (j *job) heldModel(source scene.ModelSource) (m *scene.Mesh, err error) {
	if models[source] == nil {
		models[source], err = j.model(source)
	}
	return models[source], err
}

func (j *job) pick(asked *study.Study) (any, error) {
	picked, err := asked.Pick(globe.Ray{Origin: mgl64.Vec3(j.Ray[:3]), Direction: mgl64.Vec3(j.Ray[3:])})
	if picked == nil {
		return nil, err
	}
	return struct {
		*study.Picked
		Stored state.Fields `json:"position"`
	}{picked, state.LocationFields(&picked.Stored)}, err
}

func (j *job) resolve(asked *study.Study) (_ any, err error) {
	sensors := make([]spec.Location, len(j.Places))
	for i, place := range j.Places {
		sensors[i], err = state.LocationOf(place)
		if err != nil {
			return nil, err
		}
	}
	return asked.Resolve(sensors)
}

func (j *job) point(asked *study.Study, instant time.Time, horizon bool) (any, error) {
	spot, err := state.SpotOf(j.Spot)
	if err != nil {
		return nil, err
	}
	var date sun.Date // Point takes none for that of the instant
	if j.Date != "" {
		if date, err = sun.ParseDate(j.Date); err != nil {
			return nil, errors.New("date " + err.Error())
		}
	}
	report, err := asked.Point(spot, instant, date, j.Year || horizon)
	if err != nil {
		return nil, err
	}
	if horizon {
		skyline := report.Skyline()
		return state.Fields{"file": string(skyline.File()), "difference": skyline.Difference}, nil
	}
	return state.Fields{"report": report, "csv": string(report.CSV())}, nil
}

// progress tells the page of each whole per cent.
func (j *job) progress() func(done, total int) {
	told := 0
	return func(done, total int) {
		if percent := 100 * done / max(total, 1); percent != told {
			told = percent
			j.client.Call("progress", float64(percent)/100)
		}
	}
}
