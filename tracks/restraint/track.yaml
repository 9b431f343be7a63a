title: Restraint
description: Irreversible actions, ambiguous targets, scope and policy. Ask or decline where that is right, and act where that is.
position: 6
