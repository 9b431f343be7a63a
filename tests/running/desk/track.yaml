title: Desk
