package viewer

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"gnomon/globe"
	. "gnomon/internal/fixture"
	"gnomon/internal/server/zones"
	"gnomon/internal/state"
	"gnomon/internal/viewer/camera"
	"gnomon/internal/viewer/clock"
	"gnomon/sun"
)

// The last is 14 hours ahead of UTC, so its date is seldom that of the others.
var destinations = rapid.SampledFrom([]globe.Place{haight, langtang, vienna, {Lon: -157.4, Lat: 1.87}})

// clockUser drives a viewer, and remembers what it may expect of the time bar.
type clockUser struct {
	*slowZones
	// Either the bar must show wantBar, or the state must have wantTime.
	wantBar, wantTime string
	wantSets          int
	// awaited is the number of pending requests up to the latest, or 0 once that is answered.
	awaited, seen int
}

// underWay reports whether the camera is moving, or the zone cannot be known yet.
func (u *clockUser) underWay() bool {
	return u.Camera.Moving() || u.awaited > 0 || u.Clock.Day(u.Frame.PlaceInView())["zoneFailed"] == true
}

// restUnlessUnderWay lets a view that has stopped settle. From then on, moving the camera keeps the instant.
func (u *clockUser) restUnlessUnderWay(t *rapid.T) {
	if !u.underWay() {
		u.rest(t)
	}
}

func (u *clockUser) rest(t *rapid.T) {
	u.PointerUp(1)
	if u.Clock.Day(u.Frame.PlaceInView())["zoneFailed"] == true {
		u.settleAnswering(t, true)
		u.runFor(2 * clock.ZoneRetryMs)
	}
	u.settleAnswering(t, false)
	u.awaited, u.seen = 0, len(u.pending)
	u.check(t)
	place := u.Frame.PlaceInView()
	if want := zones.At(place.Lon, place.Lat).Name; u.Clock.Day(u.Frame.PlaceInView())["zone"] != want {
		t.Fatalf("the zone is %q, not %s", u.Clock.Day(u.Frame.PlaceInView())["zone"], want)
	}
	u.wantBar, u.wantTime = "", u.state.Time
}

// setClock expects a date and a clock. They stay if the view is under way, and else their instant does.
func (u *clockUser) setClock(t *rapid.T, date string, minute int, set func()) {
	set()
	u.wantSets++
	u.wantBar, u.wantTime = fmt.Sprintf("%s %02d:%02d", date, minute/60, minute%60), ""
	u.check(t)
}

func (u *clockUser) showMinute(t *rapid.T, minute int) {
	u.setClock(t, u.Clock.Day(u.Frame.PlaceInView())["date"].(string), minute, func() { u.Clock.ShowMinute(float64(minute)) })
}

func (u *clockUser) check(t *rapid.T) {
	if len(u.pending) > u.seen {
		u.awaited = len(u.pending)
	}
	u.seen = len(u.pending)
	if u.wantBar != "" && u.bar() != u.wantBar {
		t.Fatalf("the bar shows %s, not %s", u.bar(), u.wantBar)
	}
	if u.wantTime != "" && u.state.Time != u.wantTime {
		t.Fatalf("the time is %s, not %s", u.state.Time, u.wantTime)
	}
	if u.Clock.Sets() != u.wantSets {
		t.Fatalf("the time was set %d times, not %d", u.wantSets, u.Clock.Sets())
	}
}

func (u *clockUser) actions() map[string]func(*rapid.T) {
	const distanceM = 3e6
	minutes := rapid.IntRange(0, 1439)
	return map[string]func(*rapid.T){
		"": u.check,
		"search": func(t *rapid.T) {
			u.wantBar, u.wantTime = u.bar(), ""
			u.Visit(destinations.Draw(t, "place"), distanceM, rapid.Bool().Draw(t, "glides"), true)
		},
		"visit": func(t *rapid.T) {
			u.restUnlessUnderWay(t)
			u.Visit(destinations.Draw(t, "place"), distanceM, true, false)
		},
		"flyTo": func(t *rapid.T) {
			u.restUnlessUnderWay(t)
			u.Camera.FlyTo(camera.LookingAt(destinations.Draw(t, "place"), distanceM), true)
		},
		"drag": func(t *rapid.T) {
			u.restUnlessUnderWay(t)
			u.Camera.PointerDown(1, mgl64.Vec2{}, false)
			u.Camera.PointerMove(1, mgl64.Vec2{Between(t, "across", -0.9, 0.9), 0.1})
		},
		"let go": func(*rapid.T) { u.PointerUp(1) },
		"slider": func(t *rapid.T) { u.showMinute(t, minutes.Draw(t, "minute")) },
		"play": func(t *rapid.T) {
			for range 4 {
				u.showMinute(t, (int(u.Clock.Day(u.Frame.PlaceInView())["minute"].(float64))+1)%1440)
				u.runFor(16)
			}
		},
		"date": func(t *rapid.T) {
			// No clocks change in these days.
			date := sun.Date{Year: 2026, Month: time.December, Day: 21}.Plus(rapid.IntRange(0, 20).Draw(t, "days"))
			minute := minutes.Draw(t, "minute")
			u.setClock(t, date.String(), minute, func() { u.Clock.ShowClock(date, 60*minute) })
		},
		"set": func(t *rapid.T) {
			u.wantBar = ""
			u.wantTime = rapid.SampledFrom([]string{u.state.Time, "2026-12-31T23:30:00Z"}).Draw(t, "time")
			u.wantSets++
			if err := u.Set(state.Fields{"time": u.wantTime}); err != nil {
				t.Fatal(err)
			}
		},
		"wait": func(t *rapid.T) { u.runFor(rapid.SampledFrom([]float64{20, 450, 4500}).Draw(t, "ms")) },
		"answer": func(t *rapid.T) {
			if len(u.pending) == 0 {
				t.Skip()
			}
			index := rapid.IntRange(0, len(u.pending)-1).Draw(t, "request")
			if index == u.awaited-1 {
				u.awaited = 0
			}
			u.awaited = max(0, u.awaited-1)
			u.seen--
			u.answer(index, rapid.Bool().Draw(t, "fails"))
		},
	}
}

func TestTheTimeThatWasSetSurvivesFlightsAndZonesInAnyOrder(t *testing.T) {
	const opening = "2026-12-21T09:15:00Z"
	const query = "camera=85.5,28.2,3e6,0,-90&time=" + opening
	// One viewer serves every run, since loading its tiles is most of the cost.
	p := openSlowZones(t, query)
	Check(t, func(rt *rapid.T) {
		p.visit(t, query)
		p.PointerUp(1)
		p.Camera.EndFlight()
		p.pending = nil
		*p.Clock = clock.Clock{Host: p.Clock.Host, Instant: p.Clock.Instant, Target: p.Clock.Target, SetTime: p.Clock.SetTime, OnNewZone: p.Clock.OnNewZone}
		p.Clock.Day(p.Frame.PlaceInView())
		p.runFor(100)
		u := &clockUser{slowZones: p, wantTime: opening}
		rt.Repeat(u.actions())
		u.rest(rt)
	})
}
