WEIGHTS = {
"squares":(1,1),"their squares":(-1,-1),"nearer":(.3,.2),"theirs nearer":(0,0),"sites":(.5,.2),"their sites":(-.5,-.2),
"covered":(9,0.5),"their covered":(-9,-.5),"spots":(2,0),"their spots":(-2,0),"covered near":(5,.2),"spots near":(1,0),"covered nearer":(2,0),"covered in reach":(1,0),"food":(.5,.1),"contested":(0,0),"distance":(-.2,-.1),"reach":(.5,.2),
"danger":(-.4,-.4),"dangers":(-.1,-.1),"chance":(.4,.3),"chances":(.2,.2),"thin":(0,0),"their thin":(0.2,0.1),"front ants":(.3,.1),"their front ants":(-.6,-.3),"spearhead":(.2,.1),"can clear":(.4,.4),
"brood":(.3,.1),"forage":(.05,.02),"dig":(.1,.03),"breed":(.05,.02),"kinds":(.3,.05),"spares":(.1,.02),"food tokens":(.15,.02),"dig tokens":(.2,.03),"breed tokens":(.15,.02),"fighter":(.2,.2),"fighters":(.1,.1),"best fighter":(.05,.05),
}
