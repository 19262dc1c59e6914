package site_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/report"
	"gnomon/internal/server/site"
	"gnomon/internal/tiling"
	"gnomon/source"
)

func answer(t *testing.T, data site.Site, query site.QueryParameters) report.Point {
	t.Helper()
	question, err := query.Question("")
	if err != nil {
		t.Fatal(err)
	}
	report, err := data.Studies().Answer(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAWorldwideSourceIsReadWithinBoundsAndTheResultSaysSo(t *testing.T) {
	level, _ := tiling.EncodeTerrarium(func(_, _ int) float64 { return 50 })
	var heights, vectors atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".png") {
			heights.Add(1)
			_, _ = w.Write(level)
			return
		}
		vectors.Add(1)
		w.WriteHeader(http.StatusNoContent)
	}))
	defer service.Close()
	data := open(t, source.Options{Online: true, OnlineTerrain: service.URL + "/{z}/{x}/{y}.png#maxzoom=17", OnlineVectors: service.URL + "/{z}/{x}/{y}.pbf"})
	report := answer(t, data, site.QueryParameters{At: "11.3,47.2", Date: "2026-03-20"})
	Near(t, "the cell", report.Data.CellM, TileAt(17, globe.Place{Lat: 47.2}).WidthM()/256, 0.001)
	Near(t, "the hours", report.SunHours, 12.1, 0.1)
	if len(report.Data.Limits) != 1 || report.Data.CoarseBeyondM != nil || heights.Load() > 600 || vectors.Load() > 120 {
		t.Errorf("%+v, from %d tiles of heights and %d of vectors", report.Data, heights.Load(), vectors.Load())
	}
}

func TestAnAnswerSeesWhatASceneDrawsUnlessItsProposalIsOff(t *testing.T) {
	const shed = `"buildings": [{"name": "Shed", "footprint": [[-40.001, 29.999], [-39.999, 29.999], [-40, 30.001]], "height": 7}]`
	for proposal, wantM := range map[string]float64{"true": 7, "false": 0} {
		data, err := openScene(t, `{"version": 1, "proposal": `+proposal+", "+shed+"}", map[string][]byte{})
		if err != nil {
			t.Fatal(err)
		}
		report := answer(t, data, site.QueryParameters{At: "-40,30"})
		Near(t, "the point's height over the ground", report.Height-report.GroundM, wantM, 0.01)
	}
}

func TestAQuestionIsReadAsPeopleTypeIt(t *testing.T) {
	for _, at := range []string{"-70.6,-33.4", " -70.6 , -33.4 ", "−70.6°, −33.4°", "-7.06e1,-33.40"} {
		q, err := (&site.QueryParameters{At: at, Date: " 2026-06-21", Time: "2026-06-21 12:00z", Tilt: "30°"}).Question("--")
		if err != nil || q.Spot.Place != (globe.Place{Lon: -70.6, Lat: -33.4}) || q.Spot.Tilt != 30 || q.Spot.Azimuth != 0 || q.Date.Day != 21 {
			t.Errorf("%q gave %+v, %v", at, q, err)
		}
	}
	for named, query := range map[string]site.QueryParameters{
		"--at \"11,4,47,2\"": {At: "11,4,47,2"}, "--at \"NaN,0\"": {At: "NaN,0"}, "--at \"11 47\"": {At: "11 47"}, "--at \"0,Inf\"": {At: "0,Inf"},
		"--date \"01/02": {At: "0,0", Date: "01/02/2026"}, "--date \"2026-02-30": {At: "0,0", Date: "2026-02-30"}, "--time": {At: "0,0", Time: "2026-06-21T12:00"},
		"--above": {At: "0,0", Above: "1,5"}, "--azimuth": {At: "0,0", Azimuth: "-90"}, "--tilt": {At: "0,0", Tilt: "nan"},
	} {
		if _, err := query.Question("--"); err == nil || !strings.HasPrefix(err.Error(), named) {
			t.Errorf("%+v gave %v", query, err)
		}
	}
}
