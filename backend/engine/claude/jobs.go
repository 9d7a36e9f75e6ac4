package claude

import (
	"github.com/tidwall/gjson"

	"github.com/asides-app/asides/backend/engine"
)

// jobs counts the work that would be lost if the CLI were stopped between turns. The CLI reports
// its running tasks, but not its timers.
type jobs struct {
	running, schedules int
	// wakeUp is 1 while the agent has asked to be woken, and setThisTurn if it has just asked.
	wakeUp      int
	setThisTurn bool
}

func (j *jobs) busy() engine.Busy { return engine.Busy{Jobs: j.running + j.schedules + j.wakeUp} }

func (j *jobs) countRunning(tasks gjson.Result) {
	j.running = 0
	for _, task := range tasks.Array() {
		if !task.Get("ambient").Bool() {
			j.running++
		}
	}
}

// called takes in a call that succeeded, and reports whether it was about a timer.
func (j *jobs) called(tool string) bool {
	switch tool {
	case "CronCreate":
		j.schedules++
	case "CronDelete":
		j.schedules = max(0, j.schedules-1)
	case "ScheduleWakeup":
		j.wakeUp = 1
		j.setThisTurn = true
	default:
		return false
	}
	return true
}

// endTurn reports whether the turn used up the wake-up, as one that the agent began by itself does.
func (j *jobs) endTurn(unasked bool) (changed bool) {
	changed = unasked && j.wakeUp > 0 && !j.setThisTurn
	if changed {
		j.wakeUp = 0
	}
	j.setThisTurn = false
	return changed
}
