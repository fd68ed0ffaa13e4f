package grammar

// Usage is the help text.
const Usage = `/manage <words>, or from a shell: hookmgr manage <session> <words>

  <objective> [until 08:00 | for 8h]  start; once managed, give an instruction
  status, help                        show how things stand, or this text
  off, pause [for 2h], resume, now    end, hold, go on, or nudge at once
  set: <text>, add <text>, undo       replace, extend or restore the objective
  also <text>                         an instruction, whatever its words
  <session> <command>                 steer another session, a shift, or all
  until 8pm, for 8h, until never      when to stand down
  every 30m                           longest idle wait (5m to 8h; 45m)
  supervise <goal> [until ...] [every ...]  objective and limits in one line
  shift <plan.md> [4 workers] [until 08:00] [budget $20] [--check <command>]
  shift [8h | until 08:00] [your controls | no screen] [2 workers]
  shift off                           work the open issues, or stand down
  rules [set <text> | from <path> | clear]  how to work, in every session
  hands on|off [for 8h | until 8pm]   give or withhold the screen
  workers 2, no workers, workers any  subagents at once (at most 8)
  handover <path>|default [clear]     where to hand over; clear rolls over
  handover-at 50k                     how early to ask for it (20k to 400k)
  budget $20|5M tokens|200 cycles|off stand down when it is spent
  reserve 30%|off                     leave that much of your subscription
  done-when <command>|off             end the goal when the command exits 0
  questions wait|decline              the agent's questions (decline)
  permissions park|wait|deny          dialogs that get no answer (park)
  approvals, approve <id>, deny <id> [why], answer <id> <text>  for requests
  revive on|off                       bring back a crashed session (off)
  held, release <id>|all, drop <id>|all     messages that are held for you

A keyword counts only when the whole line is that command; set: makes any text
the objective. Settings may follow an end: fix it until 8am, permissions deny`
