package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const agentLabel = "com.github.hookmgr.tick"

// agentTemplate sets AbandonProcessGroup so that a session which a tick revives outlives the tick.
const agentTemplate = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key><array><string>%s</string><string>tick</string></array>
	<key>EnvironmentVariables</key><dict>%s</dict>
	<key>StartInterval</key><integer>60</integer>
	<key>RunAtLoad</key><true/>
	<key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`

func (o Options) agentPath() string {
	return filepath.Join(o.Home, "Library", "LaunchAgents", agentLabel+".plist")
}

func (o Options) agentText() string {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;").Replace
	var env string
	for _, pair := range o.tickEnv() {
		env += "<key>" + pair[0] + "</key><string>" + escape(pair[1]) + "</string>"
	}
	return fmt.Sprintf(agentTemplate, agentLabel, escape(o.binaryPath()), env)
}

func agentDomain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func launchctl(args ...string) error {
	_, err := run("", "launchctl", args...)
	return err
}

func agentLoaded() bool { return launchctl("print", agentDomain()+"/"+agentLabel) == nil }

func (p *planner) planAgent(wanted bool) {
	file, loaded := p.edit(p.agentPath()), agentLoaded()
	file.after = content{p.agentText(), true}
	unload := Change{Action: Remove, Path: "launchd", Detail: "the old " + agentLabel, apply: func() error {
		return launchctl("bootout", agentDomain()+"/"+agentLabel)
	}}
	if !wanted {
		file.after, unload.Detail = content{}, agentLabel
	} else if loaded && file.after == file.before {
		return
	} else {
		p.last = append(p.last, Change{Action: Create, Path: "launchd", Detail: agentLabel, apply: func() error {
			// Over ssh there may be no desktop session to load it into.
			if err := launchctl("bootstrap", agentDomain(), p.agentPath()); err != nil {
				p.note("The tick starts at your next login, because %v. %s.", err, withoutTick)
			}
			return nil
		}})
	}
	// launchd reads the file only when it loads the agent.
	if loaded {
		p.first = append(p.first, unload)
	}
}

func (o Options) agentProblem() string {
	switch file := newDraft(o.agentPath()).before; {
	case !file.exists:
		return o.agentPath() + " is missing"
	case file.text != o.agentText():
		return o.agentPath() + " is edited, or names other folders"
	case !agentLoaded():
		return "launchd has not loaded " + agentLabel
	}
	return ""
}
